"""Running tasks on the workers of a Dask cluster, or in this process if there is none."""

import warnings
from collections.abc import Callable
from typing import Any


class Workers:
    """The result of a task stays on its worker, to feed other tasks, until it is gathered."""

    def __init__(self, client: Any = None) -> None:
        if not (client is None or hasattr(client, "nthreads")):
            raise TypeError(
                f"client must be a Dask client, not {client!r}. Make one with "
                'distributed.Client(dashboard_address="127.0.0.1:0"), or with '
                "distributed.Client(address) for a running cluster."
            )
        self.client = client
        self.names = ["this process"] if client is None else list(client.nthreads())
        if not self.names:
            raise ValueError(
                "The Dask cluster has no workers. Start some, and call client.wait_for_workers(1)."
            )

    def run(self, home: str, task: Callable[..., Any], *arguments: Any) -> Any:
        """task(*arguments) on the worker called `home`, or on another if that one dies."""
        if self.client is None:
            return task(*arguments)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # it is meant
            return self.client.submit(
                task, *arguments, workers=[home], allow_other_workers=True, pure=False
            )

    def keep(self, home: str, data: Any) -> Any:
        """Send data once. As a task's result, and not scattered, Dask can restore it by itself."""
        return self.run(home, _kept, data)

    def gather(self, results: list[Any]) -> list[Any]:
        return results if self.client is None else self.client.gather(results)


def _kept(data: Any) -> Any:
    return data

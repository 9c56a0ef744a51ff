"""Comparisons that accept every way to write a right answer, and explain a wrong one."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .verdict import Drawing, Wrong

ADVICE = "Work it out once more."
LONGEST = 2000  # a check may cluster the answer, and in grading it runs outside the limits


def as_array(value: Any, shape: Sequence[int | None], what: str = "your answer") -> np.ndarray:
    """Finite floats of this shape; None stands for any length up to LONGEST."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        array = None
    if array is None or value is None:
        raise Wrong(f"{_upper(what)} should be {_form(shape)}, but is {reprlib.repr(value)}.")
    if array.ndim > len(shape) and array.squeeze().ndim == len(shape):
        array = array.squeeze()
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        raise Wrong(f"{_upper(what)} should be {_form(shape)}, but is {_form(array.shape)}.")
    if any(n > LONGEST for wanted, n in zip(shape, array.shape, strict=True) if wanted is None):
        raise Wrong(f"{_upper(what)} is {_form(array.shape)}. Do it with at most {LONGEST:,}.")
    if not np.isfinite(array).all():
        raise Wrong(f"{_upper(what)} holds NaN or infinity.")
    return array


def as_number(value: Any, what: str = "your answer") -> float:
    return float(as_array(value, (), what))


def as_labels(value: Any, n: int, what: str = "your labels") -> np.ndarray:
    """n labels of any kind, renumbered 0, 1, 2, ..."""
    if isinstance(value, Mapping) and set(value) == set(range(n)):
        value = [value[i] for i in range(n)]
    labels = np.asarray(value, dtype=object)
    if labels.shape != (n,):
        raise Wrong(f"{_upper(what)} should be one label for each of the {n} objects.")
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], int)


def as_parts(value: Any, *names: str) -> list[Any]:
    """The named parts of a result such as (labels, centres), or of a dict with these keys."""
    if isinstance(value, Mapping) and set(value) == set(names):
        return [value[name] for name in names]
    if isinstance(value, tuple | list | np.ndarray) and len(value) == len(names):
        return list(value)
    raise Wrong(f"Your answer should have {len(names)} parts: {', '.join(map(str, names))}.")


def close(a: ArrayLike, b: ArrayLike, tolerance: float = 1e-6) -> bool:
    """The same shape, and each entry within `tolerance` (plus a billionth of its size)."""
    return np.shape(a) == np.shape(b) and bool(
        np.all(np.abs(np.subtract(a, b)) <= tolerance + 1e-9 * np.abs(b))
    )


def expect(
    got: Any,
    right: ArrayLike,
    what: str = "your result",
    mistakes: Mapping[str, ArrayLike] = {},
    *,
    tolerance: float = 1e-6,
    reveal: bool = True,
    picture: Drawing = None,
) -> None:
    """Compare numbers. `mistakes` maps an explanation to the value that this mistake leads to.

    Work by hand needs `reveal=False`, which keeps the right value out of the message.
    """
    right = np.asarray(right, dtype=float)
    got = as_array(got, right.shape, what)
    if close(got, right, tolerance):
        return
    worst = np.unravel_index(np.abs(got - right).argmax(), right.shape)
    place = f"entry {list(map(int, worst))} of {what}" if worst else what
    instead = f", but should be {right[worst]:.6g}" if reveal else ""
    known = [text for text, value in mistakes.items() if close(got, value, tolerance)]
    # A value that two mistakes lead to does not show which of them was made.
    why = known[0] if len(known) == 1 else "" if reveal else ADVICE
    raise Wrong(f"{_upper(place)} is {got[worst]:.6g}{instead}. {why}".strip(), picture)


def expect_same(got: Any, right: Any, what: str, tolerance: float) -> None:
    """Compare with a solution's result of any form. Floats must agree to five digits."""
    if isinstance(right, Mapping):
        for name, part in zip(right, as_parts(got, *right), strict=True):
            expect_same(part, right[name], f"{name!r} in {what}", tolerance)
    elif not isinstance(right, tuple) and (array := _as_finite(right)) is not None:
        digits = 1e-5 * np.abs(array).max(initial=0) if array.dtype.kind == "f" else 0
        expect(got, array, what, tolerance=tolerance + digits)
    elif hasattr(right, "iloc"):
        expect_same(np.asarray(got).tolist(), np.asarray(right).tolist(), what, tolerance)
    elif isinstance(right, tuple | list | np.ndarray):
        parts = list(got.values()) if isinstance(got, Mapping) else got
        if not isinstance(parts, tuple | list | np.ndarray) or len(parts) != len(right):
            raise Wrong(
                f"{_upper(what)} should have {len(right)} parts, but is {reprlib.repr(got)}."
            )
        for i, (part, wanted) in enumerate(zip(parts, right, strict=True), 1):
            expect_same(part, wanted, f"part {i} of {what}", tolerance)
    else:
        is_choice = isinstance(right, frozenset) and isinstance(got, list | tuple | np.ndarray)
        got = frozenset(got) if is_choice else got
        both_nan = got != got and right != right if np.ndim(got) == 0 else False
        if np.ndim(got) or not (got == right or both_nan):
            raise Wrong(
                f"{_upper(what)} is {reprlib.repr(got)}, but should be {reprlib.repr(right)}."
            )


def _as_finite(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array if array.dtype.kind in "biuf" and np.isfinite(array).all() else None


def same_partition(a: ArrayLike, b: ArrayLike) -> bool:
    """The same clusters, whatever they are called."""
    return np.shape(a) == np.shape(b) and np.array_equal(_together(a), _together(b))


def expect_partition(
    got: Any,
    right: ArrayLike,
    mistakes: Mapping[str, ArrayLike] = {},
    *,
    names: Sequence[str] | None = None,
    picture: Drawing = None,
) -> None:
    """Compare clusterings, and name two objects that are wrongly together or apart."""
    got = as_labels(got, np.size(right))
    if same_partition(got, right):
        return
    i, j = np.argwhere(_together(got) != _together(right))[0]
    pair = f"objects {i} and {j}" if names is None else f"{names[i]} and {names[j]}"
    fault = (
        "together, but they belong apart" if got[i] == got[j] else "apart, but they belong together"
    )
    why = next((text for text, labels in mistakes.items() if same_partition(got, labels)), "")
    raise Wrong(f"You put {pair} {fault}. {why}".strip(), picture)


def same_span(A: ArrayLike, B: ArrayLike, tolerance: float = 1e-6) -> bool:
    """Whether the columns span one space: eigenvectors up to sign, length and rotation."""
    from scipy.linalg import orth  # slow to load, and seldom needed

    P, Q = (orth(np.asarray(M, dtype=float).reshape(np.shape(M)[0], -1)) for M in (A, B))
    return close(P @ P.T, Q @ Q.T, tolerance)


def _together(labels: ArrayLike) -> np.ndarray:
    return np.equal.outer(np.asarray(labels), np.asarray(labels))


def _form(shape: Sequence[int | None]) -> str:
    sizes = ["n" if size is None else str(size) for size in shape]
    if len(sizes) < 2:
        return f"a list of {sizes[0]} numbers" if sizes else "one number"
    return f"an array of {' × '.join(sizes)} numbers"


def _upper(text: str) -> str:
    return text[:1].upper() + text[1:]

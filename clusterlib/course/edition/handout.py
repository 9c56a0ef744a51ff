"""What goes around the students' notebooks, so that pip, Colab and Binder can install them."""

import json
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from ..copies import RECORD, record_of
from ..materials import files_in

LIBRARY = Path(__file__).parents[2]
PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "clusterlib"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}
scripts = {{ clusterlib = "clusterlib.course.cli:main" }}

[tool.hatch.build.targets.wheel]
only-include = ["clusterlib", "notebooks", "exercises"]
shared-data = {{ "clusterlib/course/labextensions" = "share/jupyter/labextensions" }}

[tool.hatch.build.targets.wheel.sources]
notebooks = "clusterlib/course/material/notebooks"
exercises = "clusterlib/course/material/exercises"
"""
README = """\
# {title}

With Python 3.11 or later, in this folder:

```sh
python -m venv .venv && source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
pip install . && clusterlib lab
```

To take in a newer zip from your lecturer, run `clusterlib lab --update FILE.zip`. Your edits stay.
"""


def package() -> dict[str, bytes]:
    """The installed library as a folder that pip can install, with no lessons in it."""
    installed = distribution("clusterlib")
    pyproject = PYPROJECT.format(
        version=installed.version,
        python=installed.metadata["Requires-Python"],
        dependencies=json.dumps([n for n in installed.requires or () if "extra ==" not in n]),
    )
    library = files_in(LIBRARY, "clusterlib/")
    files = {n: library[n] for n in library if not n.startswith("clusterlib/course/material/")}
    licence = installed.read_text("licenses/LICENSE") or ""
    return files | {"pyproject.toml": pyproject.encode(), "LICENSE": licence.encode()}


def handout(title: str, course: Mapping[str, bytes]) -> dict[str, bytes]:
    return {
        **course,
        **package(),
        RECORD: record_of(course),
        "README.md": README.format(title=title).encode(),
        ".binder/requirements.txt": b".\n",
        ".binder/runtime.txt": b"python-3.12\n",
    }

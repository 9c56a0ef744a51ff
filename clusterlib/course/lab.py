"""`clusterlib lab`: opens JupyterLab on the course."""

from pathlib import Path

from .copies import copy_course
from .materials import WELCOME, shipped
from .plan import FILE

NEW_FOLDER = "clustering-course"
EXTENSIONS = Path(__file__).with_name("labextensions")


def run(
    folder: Path | None, update: Path | None, port: int | None, no_browser: bool, allow_root: bool
) -> None:
    folder = (folder or Path("." if WELCOME.is_file() else NEW_FOLDER)).resolve()
    is_lecturers = (folder / FILE).exists()
    if is_lecturers and update:
        raise ValueError(f"{folder} holds a {FILE}. Name another folder for a student's copy.")
    notice = ""
    if not is_lecturers and (behind := copy_course(shipped(), folder, update)):
        notice = (
            "Your edits were kept. Rename your file and start again to get "
            f"a newer version of {', '.join(behind)}."
        )
        print(notice)
    print(f"The course is in {folder}", flush=True)

    from jupyterlab.labapp import LabApp

    settings = {"page_config_data": {"clusterlibNotice": notice}}
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.tornado_settings={settings!r}",
        f"--LabApp.default_url=/lab/tree/{WELCOME.as_posix()}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *[f"--port={port}"] * (port is not None),
        *["--no-browser"] * no_browser,
        *["--allow-root"] * allow_root,
    ]
    LabApp.launch_instance(options)

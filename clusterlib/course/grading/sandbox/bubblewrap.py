"""The command that starts a student's process: inside bubblewrap, unless that is turned off."""

import shutil
import signal
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[3]
SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo"]
SYSTEM += ["/etc/alternatives", "/etc/ld.so.cache"]
SCRATCH_BYTES, MOST_PROCESSES = 100_000_000, 32
INTERRUPT = signal.Signals(getattr(signal, "SIGURG", signal.SIGINT))  # bubblewrap ignores SIGURG
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_CURE = """AppArmor stops it, as on Ubuntu 24.04. To allow it, run:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",  # the cores are shared out by student
    "OPENBLAS_NUM_THREADS": "1",
    "PATH": "/usr/bin:/bin",
    "PYTHONHASHSEED": "0",  # so that the order of a set cannot change a mark
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 20  # of processor time for each cell, and for each task's tests
    megabytes: int = 2000
    sandbox: bool = True
    user: int | None = None  # the user and group that run the code, if not the grader's


def python_command(limits: Limits, scratch: str) -> tuple[list[str], dict[str, str]]:
    """The words that start Python, and its environment. `scratch` serves without a sandbox."""
    home, library = ("/tmp", "/library") if limits.sandbox else (scratch, str(LIBRARY.parent))
    environment = ENVIRONMENT | {"HOME": home, "TMPDIR": home, "PYTHONPATH": library}
    environment["PYTHONUSERBASE"] = site.getuserbase()
    if not limits.sandbox:
        return [sys.executable], environment
    words = [shutil.which("bwrap") or "/usr/bin/bwrap"]
    words += ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    words += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"]
    for path in _visible():
        words += ["--ro-bind-try", str(path), str(path)]
    # The package alone: in a checkout, solutions/ lies next to it.
    words += ["--ro-bind", str(LIBRARY), "/library/clusterlib"]
    words += ["--remount-ro", "/dev", "--remount-ro", "/proc", "--remount-ro", "/"]
    return [*words, sys.executable], environment


def check_sandbox(private: Sequence[Path]) -> None:
    """Refuses to go on if there is no sandbox, or if it would show one of these paths."""
    for path in private:
        for folder in (LIBRARY, *_visible()):
            if path.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"Students' code can read {folder}, so move {path} out of it.")
    words, environment = python_command(Limits(), "")
    try:
        trial = subprocess.run([*words, "-c", ""], env=environment, capture_output=True, text=True)
        cause = trial.stderr.strip() or "bubblewrap failed" if trial.returncode else ""
        if cause and _may_be_apparmor(cause):
            raise ValueError(f"There is no sandbox here ({cause}). {APPARMOR_CURE}")
    except FileNotFoundError:
        cause = "bubblewrap is not installed"
    if cause:
        raise ValueError(
            f"There is no sandbox here ({cause}). It needs Linux and bubblewrap 0.8 or later. "
            "With --no-sandbox, the students' code runs with all your rights: it can read and "
            "change your files, the solutions and the marks."
        )


def _may_be_apparmor(cause: str) -> bool:
    symptoms = ("setting up uid map: Permission denied", "Failed RTM_NEWADDR")
    is_restricted = APPARMOR.exists() and APPARMOR.read_text().strip() == "1"
    return is_restricted or any(symptom in cause for symptom in symptoms)


def _visible() -> list[Path]:
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.base_prefix).resolve()}
    python = [
        prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    packages = map(Path, site.getsitepackages())  # Debian keeps some in /usr/local
    python += [path for path in packages if not any(map(path.is_relative_to, python))]
    if site.ENABLE_USER_SITE:
        python.append(Path(site.getusersitepackages()))
    return [*map(Path, SYSTEM), *sorted(python)]

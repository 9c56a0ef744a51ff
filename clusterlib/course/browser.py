"""Finds the user's Chromium, Chrome or Edge, and prints pages to PDF with it."""

import os
import re
import subprocess
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

SETTING = "CLUSTERLIB_BROWSER"
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]
SECONDS = 180
DATES = re.compile(rb"/(CreationDate|ModDate) \(D:[^)]*\)")


def find_browser() -> str:
    candidates = [os.environ[SETTING]] if os.environ.get(SETTING) else BROWSERS
    for candidate in candidates:
        if path := which(candidate):
            return path
    raise FileNotFoundError(
        "No browser found. Install Chromium or Google Chrome (on Debian: sudo apt install "
        f"chromium), or set {SETTING} to the path of one."
    )


def print_to_pdf(html: str, browser: str) -> bytes:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        page, pdf = Path(name, "page.html"), Path(name, "page.pdf")
        page.write_text(html, encoding="utf-8")
        command = [
            browser,
            "--headless",
            *OFFLINE_FLAGS,
            f"--user-data-dir={Path(name, 'profile')}",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium refuses to start as root without it
        command += ["--no-pdf-header-footer", f"--print-to-pdf={pdf}", page.as_uri()]
        try:
            result = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise OSError(f"{browser} did not finish printing in {SECONDS} seconds.") from None
        if not pdf.exists():
            raise OSError(f"{browser} wrote no PDF. It said: {result.stderr.strip()[-300:]}")
        # Without the time of printing, the same page gives the same bytes.
        return DATES.sub(lambda found: b" " * len(found[0]), pdf.read_bytes())

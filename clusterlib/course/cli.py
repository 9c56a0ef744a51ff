"""The `clusterlib` command. Each subcommand's module has a `run` that takes its options."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from .grading.downloads.layouts import LAYOUTS
from .workers import CORES

COMMANDS = {
    "lab": (".lab", "open the course in JupyterLab"),
    "analyze": (".analyze", "find and describe the clusters in a table"),
    "new": (".edition.new", "start a course of your own"),
    "build": (".edition.build", "make your course's handout and site from course.toml"),
    "slides": (".slides.command", "write the lessons as slides, web pages and handouts"),
    "practice": (".practice.command", "print different exam sheets with an answer key"),
    "release": (".release", "generate exercises/ from solutions/"),
    "grade": (".grading.command", "turn a class's submissions into marks and feedback"),
    "gradescope": (".grading.gradescope", "write an autograder zip for Gradescope"),
}


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else list(words)
    parser = ArgumentParser("clusterlib", description="A Jupyter course on clustering.")
    if "--version" in words:
        parser.add_argument("--version", action="version", version=version("clusterlib"))
    commands = parser.add_subparsers(dest="command", required=True)
    try:
        for name, (_, purpose) in COMMANDS.items():
            command = commands.add_parser(name, help=purpose, description=purpose)
            if words[:1] == [name]:  # the others may need extras that are not installed
                _add_options(name, command)
        options = vars(parser.parse_args(words))
        import_module(COMMANDS[options.pop("command")][0], __package__).run(**options)
        return 0
    except (ValueError, OSError) as error:
        print(f"clusterlib {words[0]}: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        advice = 'In clusterlib\'s own folder, run: pip install -e ".[grade]"'
        print(f"clusterlib {words[0]}: {error.name} is not installed. {advice}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _add_options(command: str, parser: ArgumentParser) -> None:
    add = parser.add_argument
    flag, path = partial(add, action="store_true"), partial(add, type=Path)
    out = partial(path, "--out", required=True, metavar="DIR", help="where to write")
    course = partial(path, "--course", default=".", help="the folder with solutions/ (default: .)")
    match command:
        case "lab":
            usual = "default: this folder if it holds one, else clustering-course"
            path("folder", nargs="?", metavar="DIR", help=f"your copy of the course ({usual})")
            path("--update", metavar="ZIP", help="take in new or corrected lessons and exercises")
            add("--port", type=int, help="JupyterLab's port")
            flag("--no-browser", help="only print the address")
            flag("--allow-root", help="run as root, as in a container")
        case "analyze":
            path("file", help="a .csv, .tsv, .txt, .xlsx or .arff file")
            path("--out", help="for report.html and labels.csv (FILE-analysis)")
            add("--drop", nargs="+", default=[], metavar="COLUMN", help="not to cluster on")
            add("--max-clusters", type=int)
            flag("--no-scale", help="keep the columns' own units")
            reading = parser.add_argument_group("reading, for when an error names one of these")
            for name in ("--id-column", "--sep", "--decimal", "--sheet", "--encoding"):
                reading.add_argument(name)
            for name in ("--missing", "--units", "--text-columns"):
                reading.add_argument(name, nargs="+")
            reading.add_argument("--skip", nargs="+", type=int, metavar="LINE")
            reading.add_argument("--header", type=str.title, choices=["True", "False"])
        case "new":
            path("folder", metavar="DIR", help="a new or empty folder")
            flag("--short", help="choose the path of four lectures")
            path("--from", dest="clone", metavar="CLONE", help="default: the one you installed")
        case "build":
            path("folder", nargs="?", default=".", metavar="DIR", help="default: this folder")
            either = parser.add_mutually_exclusive_group().add_argument
            either("--pdf", action="store_true", help="also print the lessons (needs Chromium)")
            either("--no-site", action="store_true", help="run no lesson, and leave site/ as it is")
        case "slides":
            path("notebooks", nargs="*", metavar="NOTEBOOK", help="default: all the lessons")
            out()
            flag("--pdf", help="also write handouts (needs Chromium)")
        case "practice":
            from .practice.kinds import KINDS, USUAL_KINDS

            add("count", type=int, metavar="N", help="how many different sheets")
            out()
            add("--kinds", nargs="+", choices=list(KINDS), default=USUAL_KINDS)
            add("--seed", type=int, help="repeats a set (default: one nobody can guess)")
            flag("--pdf", help="also write PDFs (needs Chromium)")
        case "release":
            add("names", nargs="*", help="such as 01 or 01_introduction (default: all)")
        case "grade":
            path("submissions", nargs="?", help="a platform's zip, a folder or a notebook")
            out(help="where marks and feedback go")
            path("--gradebook", metavar="FILE", help="the platform's CSV file, to fill in")
            add("--column", metavar="TITLE", help="of the gradebook, if it has several")
            add("--solutions", action=BooleanOptionalAction, help="add worked ones to the feedback")
            flag("--changed", help="mark by tasks that changed since the handout")
            add("--layout", choices=LAYOUTS, default="", help="(default: what the names show)")
            add("--assignment", metavar="01", help="(default: what most students handed in)")
            course()
            add("--seconds", type=float, help="per cell or task (default: 20)")
            add("--megabytes", type=int, help="of memory (default: 2000)")
            add("--jobs", type=int, default=CORES, help="students at once (default: all cores)")
            add("--decimal", choices=(".", ","), metavar=",", help="semicolons in the CSV")
            flag("--no-sandbox", help="run the students' code with all your rights")
        case "gradescope":
            add("assignment", help="such as 01")
            out(metavar="FILE", help="such as autograder.zip")
            course()

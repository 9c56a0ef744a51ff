"""`clusterlib new` and `build`, on the real course and on a small one."""

import re
import tomllib
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html
from nbformat import v4

from clusterlib.course.archives import unzipped
from clusterlib.course.assignment import assignment_names
from clusterlib.course.cli import main
from clusterlib.course.edition import new
from clusterlib.course.hosts import launch_links, pip_source
from clusterlib.course.materials import lessons
from clusterlib.course.plan import Plan, read_plan
from clusterlib.course.sections import SUMMARY

ROOT = Path(__file__).parents[2]


def write(path, *sources):
    """A source that starts with `>` is code."""
    cells = [
        v4.new_code_cell(s[1:]) if s.startswith(">") else v4.new_markdown_cell(s) for s in sources
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=cells), path)


def text(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


def dead_links(folder):
    """Read by an HTML parser, in the notebooks as Jupyter renders them and in the pages."""
    pages = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.html")}
    pages = {path: html for path, html in pages.items() if "templates" not in path.parts}
    for path in folder.rglob("*.ipynb"):
        prose = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
        pages[path] = markdown2html("\n\n".join(prose))
    links = [
        (path, urlsplit(link["href"]))
        for path, html in pages.items()
        for link in BeautifulSoup(html, "html.parser").select("a[href]")
    ]
    assert links
    return [
        (path.name, link.path)
        for path, link in links
        if not link.scheme and not (path.parent / unquote(link.path)).exists()
    ]


@pytest.fixture
def small(tmp_path):
    write(
        tmp_path / "notebooks/a.ipynb",
        "# A\nSee [two](#Two), [b](b.ipynb), [c](c.ipynb) and `x[0](y)`.",
        ">print(open('table.csv').read())",
        "## One",
        "## Two\n![](secret.png)",
        "## Three",
        "### Summary",
        "### Where next\nA book.\n\n**Next:** [b](b.ipynb)",
    )
    write(tmp_path / "notebooks/b.ipynb", "# B")
    write(tmp_path / "notebooks/c.ipynb", "# C | c", "## Only")
    (tmp_path / "notebooks/welcome.ipynb").write_bytes(
        (ROOT / "notebooks/welcome.ipynb").read_bytes()
    )
    for name in ("table.csv", "secret.png", "exam.txt"):
        (tmp_path / "notebooks" / name).write_text("1,2")
    (tmp_path / "course.toml").write_text(
        'title = "Mine & <b>"\naddress = "https://github.com/me/ours"\n'
        '[lessons]\na = ["Three", "One"]\nc = "all"\n',
        encoding="utf-8-sig",
    )
    return tmp_path


def test_lessons_are_cut_ordered_and_linked_anew(small):
    assert main(["build", str(small)]) == 0
    lesson = text(small / "handout/notebooks/a.ipynb")
    assert re.findall("^##+ (.*)", lesson, re.M) == ["Three", "One", "Where next"]
    assert "See two, b, [c](c.ipynb) and `x[0](y)`." in lesson
    assert lesson.endswith("A book.\n**Next:** [C | c](c.ipynb).")
    assert "https://github.com/me/ours/archive/main.zip" in lesson
    handed_out = {path.name for path in (small / "handout/notebooks").iterdir()}
    assert handed_out == {"a.ipynb", "c.ipynb", "welcome.ipynb", "table.csv"}
    assert "[A](a.ipynb) | Three · One |" in text(small / "handout/notebooks/welcome.ipynb")
    assert dead_links(small / "handout") == dead_links(small / "site") == []
    index = BeautifulSoup((small / "site/index.html").read_bytes(), "html.parser")
    assert index.h1.text == "Mine & <b>" and len(index.find_all("a", string="Colab")) == 2


def test_a_lesson_as_people_write_it_is_cut_shown_and_linked(small):
    write(
        small / "notebooks/c.ipynb",
        '# C\n<a href="b.ipynb">b</a> [up](#top) <a id="top"></a>\n\n## Kept\n```\n## code\n```',
        "### Aside\nWords.\n\n## Exam answers\n42",
    )
    (small / "course.toml").write_text('[lessons]\nc = ["Kept"]')
    assert main(["build", str(small)]) == 0
    path = small / "handout/notebooks/c.ipynb"
    assert text(path).startswith("# C\nb [up](#top)")
    assert text(path).endswith("## Kept\n```\n## code\n```\n### Aside\nWords.")
    assert nbformat.read(path, 4).metadata.kernelspec.name == "python3"
    deck = BeautifulSoup((small / "site/c.html").read_bytes(), "html.parser")
    assert len(deck.select(".slides > section")) == 3


def test_links_by_reference_are_mended_too(small):
    write(
        small / "notebooks/c.ipynb",
        "# C\n[one][1], [B][], [web], [?], `[web]`\n\n## Kept\n\n## Cut\n![][pic]\n\n"
        '[1]: a.ipynb\n[b]: <b.ipynb>\n[web]: https://example.org "A title"\n[pic]: secret.png',
    )
    (small / "course.toml").write_text('[lessons]\na = []\nc = ["Kept"]')
    assert main(["build", str(small), "--no-site"]) == 0
    assert text(small / "handout/notebooks/c.ipynb").startswith(
        '# C\n[one](a.ipynb), B, [web](https://example.org "A title"), [?], `[web]`\n'
    )
    assert not (small / "handout/notebooks/secret.png").exists()


def test_a_misspelt_need_does_not_drop_its_task(small, capsys):
    task = ["## 1. Count (1 point)\n<!-- needs: Onne -->", ">n = 1", '>check("n")']
    write(small / "solutions/a/a.ipynb", *task)
    (small / "course.toml").write_text('[lessons]\na = "all"\n[tasks]\na = "all"')
    assert main(["build", str(small)]) == 1
    assert "needs the section 'Onne', but a has only ['One'," in capsys.readouterr().err


def test_a_misspelt_task_is_named(small, capsys):
    write(small / "solutions/a/a.ipynb", "## 1. Count (1 point)", ">n = 1", '>check("n")')
    (small / "course.toml").write_text("[tasks.a]\nm = 1")
    assert main(["build", str(small)]) == 1
    assert "a has no task m. It has n." in capsys.readouterr().err


def test_a_solution_in_a_lesson_is_not_handed_out(small, capsys):
    write(small / "notebooks/c.ipynb", "# C", ">### BEGIN SOLUTION\nn = 1\n### END SOLUTION")
    assert main(["build", str(small)]) == 1
    assert "would reach the students" in capsys.readouterr().err
    assert not (small / "course.zip").exists()


def test_a_rebuild_gives_the_same_bytes_and_removes_only_what_it_made(small):
    build = ["build", str(small), "--no-site"]
    main(build)
    first = (small / "course.zip").read_bytes()
    main(build)
    assert (small / "course.zip").read_bytes() == first
    (small / "handout/notebooks/mine.txt").write_text("mine")
    (small / "course.toml").write_text('[lessons]\nb = "all"')
    main(build)
    left = {path.name for path in (small / "handout/notebooks").iterdir()}
    assert left == {"b.ipynb", "welcome.ipynb", "mine.txt"}
    assert "notebooks/mine.txt" not in unzipped(small / "course.zip")


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ('[lessons]\na = ["Four"]', "a has no section 'Four'"),
        ('[lessons]\nd = "all"', "notebooks/d.ipynb is missing"),
        ('[lessons]\na = "One"', "a list of sections"),
        ('[lessons]\n"../a" = "all"', "with no folder"),
        ('[lessons]\n"a.ipynb" = "all"', "no folder or .ipynb"),
        ("[tasks.a]\nx = 1", "solutions/a/a.ipynb is missing"),
        ("[tasks.a]\nx = -1", "0.01 to 10,000 points"),
        ('titel = "x"', "no setting 'titel'"),
        ('address = "me/ours"', "web address"),
        ("title = x", "course.toml: Invalid value (at line 1"),
    ],
)
def test_a_mistake_in_the_settings_is_named(small, capsys, settings, complaint):
    (small / "course.toml").write_text(settings)
    assert main(["build", str(small)]) == 1
    assert complaint in capsys.readouterr().err
    assert not (small / "handout").exists()


def test_new_lists_every_lesson_and_task_and_spares_a_full_folder(tmp_path, capsys):
    assert main(["new", str(tmp_path)]) == 0
    settings = tomllib.loads((tmp_path / "course.toml").read_text(encoding="utf-8"))
    assert list(settings["lessons"]) == [path.stem for path in lessons(ROOT / "notebooks")]
    assert list(settings["tasks"]) == assignment_names(ROOT / "solutions")
    plan = read_plan(tmp_path)
    for name in settings["tasks"]:  # so each section that a task needs exists
        assert plan.left_out(name) == {}
    assert main(["new", str(tmp_path), "--short"]) == 1
    assert "not empty" in capsys.readouterr().err


def test_with_only_a_wheel_new_says_what_is_lacking(small, tmp_path_factory, monkeypatch, capsys):
    monkeypatch.setattr(new, "_installed_clone", lambda: None)
    monkeypatch.setattr(new, "shipped", lambda: small)
    folder = str(tmp_path_factory.mktemp("new"))
    assert main(["new", folder]) == main(["build", folder, "--no-site"]) == 0
    assert "has no assignments" in capsys.readouterr().out


def test_the_short_path_names_sections_that_exist():
    whole = Plan(ROOT)
    titles = [title for name in whole.lesson_names() for title in whole.sections(name)]
    assert [titles.count(title) for title in new.SHORT_ONLY] == [1] * len(new.SHORT_ONLY)
    for name, without in new.SHORT_WITHOUT.items():
        assert {*without, SUMMARY} <= set(whole.sections(name))


def test_the_welcome_page_lists_every_lesson():
    welcome = text(ROOT / "notebooks/welcome.ipynb")
    assert [p.name for p in lessons(ROOT / "notebooks") if f"]({p.name})" not in welcome] == []


@pytest.mark.slow
def test_the_short_path_has_no_dead_link_and_no_solution(tmp_path):
    assert main(["new", str(tmp_path), "--short"]) == 0
    assert main(["build", str(tmp_path), "--no-site"]) == 0
    assert dead_links(tmp_path / "handout") == []
    assert "## Medoids" not in text(tmp_path / "handout/notebooks/04_partitioning.ipynb")
    files = unzipped(tmp_path / "course.zip")
    assert not [name for name in files if re.match("solutions|exercises.*kept", name)]
    exercises = b"".join(files[name] for name in files if name.startswith("exercises/"))
    for path in tmp_path.glob("solutions/*/*.ipynb"):
        for solution in re.findall("BEGIN SOLUTION(.*?)### END", text(path), re.S):
            for reason in re.findall("# (.{50,})", solution):
                assert reason.encode() not in exercises


def test_the_links_to_hosts():
    plan = Plan(Path(), address="https://github.com/me/ours/tree/v2", hub="https://hub.example/j/")
    links = launch_links(plan, "notebooks/a b.ipynb")
    assert links["Colab"].endswith("/github/me/ours/blob/v2/notebooks/a%20b.ipynb")
    assert links["Binder"].startswith("https://mybinder.org/v2/gh/me/ours/v2?labpath=notebooks")
    pull = urlsplit(links["JupyterHub"])
    assert pull.path == "/j/hub/user-redirect/git-pull"
    assert parse_qs(pull.query) == {
        "repo": ["https://github.com/me/ours"],
        "branch": ["v2"],
        "urlpath": ["lab/tree/ours/notebooks/a b.ipynb"],
    }
    elsewhere = Plan(Path(), address="https://git.example/me/ours.git")
    assert list(launch_links(elsewhere, "a.ipynb")) == ["Binder"]
    assert pip_source(elsewhere) == "git+https://git.example/me/ours.git"
    assert launch_links(Plan(Path(), address="https://example.org/course.zip"), "a.ipynb") == {}

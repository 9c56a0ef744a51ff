"""What goes back to each platform, held against the rules of its import."""

import json
import re

import pytest

from clusterlib.course.grading.records.csv_file import CsvFile

from .handing_in import write_folder
from .lecturer import moodle
from .tiny_course import answered

ANN, BO = answered("s1"), answered("s2", pair='pair = {"a": 1, "b": 3}')  # 7 and 6 of 10 points
ENGLISH = (
    'Identifier,"Full name","ID number",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (grade)"\n'
    '"Participant 1","Ann Lee",s1,Submitted,{},10.00,Yes,-\n'
    '"Participant 2","Ann Lee",s2,Submitted,{},10.00,Yes,-\n'
    '"Participant 3",Cy,s3,"No submission",,10.00,Yes,-\n'
)
DUTCH = (
    "\ufeffIdentificatie,Volledige naam,Status,Cijfer,Maximum cijfer,Kan gewijzigd,Online tekst\r\n"
    'Deelnemer 2,Ann Lee,Ingestuurd,{1},"2,50",Ja,"een ""regel"",\r\n=twee"\r\n'
    'Deelnemer 1,Ann Lee,Ingestuurd,{0},"2,50",Ja,\r\n'
    'Deelnemer 3,Cy,Niets,"1,00","2,50",Ja,'
)
CHINESE_BLIND = (
    "编号,状态,成绩,最高成绩,可更改,修改\n参与者1,已交,{},100,是,-\n参与者2,已交,{},100,是,-\n"
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Tiny (71),Current Score\n"
    ",,,,,Manual Posting,Manual Posting,\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\n"
    '"Lee, Ann",101,007,s1,A,4.00,{},80.00\n"Lee, Ann",102,008,s2,A,EX,{},\nCy,1,009,s3,A,,,\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,"
    "Week 1 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n"
    "#01,#s1,van Lee,Ann,{},#\r\n#02,#s2,Wu,Bo,{},#\r\n#11,#s3,Wu,Cy,,#\r\n"
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Week 1 [Total Pts: 10 Score] |5"\n'
    '"Lee"\t"Ann"\t"a_lee"\t"s1"\t"{}"\n"Wu"\t"Bo"\t"bo"\t"s2"\t"{}"\n"Wu"\t"Cy"\t"cy"\t"s3"\t""\n'
)
NAMESAKES = [moodle("Ann Lee", 1), moodle("Ann Lee", 2)]
DATED = "Oct 10, 2025 1022 AM/a.ipynb"
ATTEMPT = "attempt_2027-02-01-10-00-00_a.ipynb"
BOOKS = {
    "Moodle": (ENGLISH, NAMESAKES, ("7", "6")),
    "Moodle in Dutch": (DUTCH, NAMESAKES, ('"1,75"', '"1,5"')),
    "Moodle in Chinese, blind": (
        CHINESE_BLIND,
        [moodle("参与者", n) for n in (1, 2)],
        ("70", "60"),
    ),
    "Canvas": (CANVAS, ["leeann_101_9001_a.ipynb", "group_1_102_9003_a.ipynb"], ("7", "6")),
    "Brightspace": (
        BRIGHTSPACE,
        [f"11-7 - Ann van Lee - {DATED}", f"2-7 - s2 Bo Wu - {DATED}"],
        "76",
    ),
    "Blackboard": (BLACKBOARD, [f"Week_1_a_lee_{ATTEMPT}", f"Week_1_bo_{ATTEMPT}"], "76"),
    "Moodle, cut down": (
        "Identifier,Full name,Grade\nParticipant 1,Ann Lee,{}\nParticipant 2,Ann Lee,{}\n",
        NAMESAKES,
        "76",
    ),
    "by mail": (ENGLISH, ["s1.ipynb", "s2.ipynb"], "76"),
}


def empty(book):
    return book.format("", "").encode()


def filled(lecturer):
    return (lecturer.out / "gradebook.csv").read_bytes()


def moodle_takes(name):
    """The participant, or among groups the group, whom importziplib.php gives this file, if any."""
    parts = name.split("_", 4)
    is_valid = name[0] not in ".~" and parts[2:4] == ["assignsubmission", "file"]
    return int(parts[1]) if is_valid and parts[1].isdigit() else None


@pytest.mark.parametrize("platform", BOOKS)
def test_only_the_marks_change(platform, lecturer):
    book, files, marks = BOOKS[platform]
    encoding = "utf-16-le" if platform == "Blackboard" else "utf-8"
    download = dict(zip(files, (ANN, BO), strict=True))
    lecturer.grade(download, gradebook=book.format("", "").encode(encoding))
    assert filled(lecturer) == book.format(*marks).encode(encoding)
    assert bool(re.search(r"No submission:\n  .*Cy", lecturer.said)) == ("Cy" in book)
    assert "Not matched" not in lecturer.said and lecturer.column("review") == ["", ""]


def test_a_later_run_keeps_the_gradebook_up_to_date(lecturer):
    lecturer.grade({NAMESAKES[0]: ANN}, gradebook=empty(ENGLISH))
    lecturer.type(0, total="5")
    lecturer.grade({NAMESAKES[1]: BO})
    assert filled(lecturer) == ENGLISH.format(5, 6).encode()


def test_an_excused_student_stays_excused(lecturer):
    lecturer.grade({"leeann_101_9001_a.ipynb": ANN}, gradebook=CANVAS.format("EX", "").encode())
    assert filled(lecturer) == CANVAS.format("EX", "").encode()
    assert "excused:\n  Lee, Ann (101)" in lecturer.said


def test_namesakes_are_left_to_the_lecturer(lecturer):
    book = BRIGHTSPACE.replace("van Lee,Ann", "Wu,Bo")
    lecturer.grade(
        {f"1-7 - Bo Wu - {DATED}": ANN, f"2-7 - Bo Wu - {DATED}": BO}, gradebook=empty(book)
    )
    assert filled(lecturer) == empty(book) and lecturer.said.count("several rows fit") == 2
    lecturer.type(0, **{"gradebook id": "s1"})
    lecturer.grade()
    assert filled(lecturer) == book.format(7, "").encode()
    lecturer.type(1, **{"gradebook id": "2"})
    lecturer.grade()
    assert filled(lecturer) == book.format(7, 6).encode()


def test_a_first_name_alone_matches_nobody(lecturer):
    lecturer.grade({"Bo.ipynb": BO}, gradebook=empty(BRIGHTSPACE))
    assert filled(lecturer) == empty(BRIGHTSPACE) and "Bo: no row fits" in lecturer.said


def test_a_moodle_groups_number_is_no_participants(lecturer):
    book = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Changeable,Last modified (grade)\n"
        "Participant 1,Cy,-,Team B,,10.00,Yes,-\nParticipant 2,Ann,-,Team_A,{0},10.00,Yes,-\n"
        "Participant 3,Di,-,Team_A,{0},10.00,Yes,-\n"
        "Participant 4,Bo,-,Default group,{1},10.00,Yes,-\n"
    )
    lecturer.grade({moodle("Team A", 1): ANN, "Default group_assignsubmission_file/a.ipynb": BO})
    assert list(map(moodle_takes, lecturer.uploads())) == [1]
    assert "would not find them:\n  Default group" in lecturer.said
    lecturer.grade(gradebook=empty(book))
    assert filled(lecturer) == book.format(7, 6).encode()
    lecturer.grade({"Cy.ipynb": answered("s3")})  # participant 1, but Moodle would read group 1
    ((name, page),) = lecturer.uploads().items()
    assert moodle_takes(name) == 1 and "Team A" in page


def test_a_notebook_that_came_by_mail_is_uploaded_for_its_participant(lecturer):
    lecturer.grade({moodle("Team A-Ann Lee", 1): ANN}, gradebook=empty(ENGLISH))
    write_folder(lecturer.folder, {"s2.ipynb": BO})
    lecturer.grade(None, lecturer.folder / "s2.ipynb")
    assert filled(lecturer) == ENGLISH.format(7, 6).encode()
    assert sorted(map(moodle_takes, lecturer.uploads())) == [1, 2]


def test_a_student_without_a_total_is_left_empty_and_listed(lecturer):
    lecturer.grade(
        {NAMESAKES[0]: ANN, NAMESAKES[1]: b"", moodle("Di", 9): BO}, gradebook=empty(ENGLISH)
    )
    assert filled(lecturer) == ENGLISH.format(7, "").encode()
    assert "no total yet:\n  Participant 2" in lecturer.said and "Di (9): no row" in lecturer.said


def test_an_unclear_column_or_another_platform_is_refused(lecturer):
    book, files = CANVAS.replace("Tiny", "Week 1"), {"leeann_101_9001_a.ipynb": ANN}
    lecturer.grade(files, gradebook=empty(book), status=1)
    assert '--column "Week 1 (71)"' in lecturer.said
    lecturer.grade(files, gradebook=empty(ENGLISH), status=1)
    assert "from Moodle, but" in lecturer.said and not lecturer.out.exists()
    lecturer.grade(files, "--column", "week 1", gradebook=empty(book))
    assert filled(lecturer) == book.format(7, "").encode()


def test_moodle_takes_every_feedback_page(lecturer):
    names = ["J. Smit", "Wei (Will) Chen", "O’Neil", "阿依古丽·买买提", ".Dot", "~Tilde", "J. Smit"]
    lecturer.grade({moodle(name, i): ANN for i, name in enumerate(names, 1)})
    pages = {moodle_takes(name): page for name, page in lecturer.uploads().items()}
    assert all(f"{name} ({i}): 7 of 10" in pages[i] for i, name in enumerate(names, 1))
    assert "J. Smit (7)" in (lecturer.out / "summary.html").read_text("utf-8")


def test_canvas_gets_its_two_numbers_first_and_a_page_that_opens_as_a_notebook(lecturer):
    lecturer.grade({"leeann_LATE_101_9001_a.ipynb": ANN, "group_1_102_9003_a.ipynb": BO})
    pages = {
        tuple(filter(str.isdigit, name.split("_")))[:2]: json.loads(page)["cells"][0]["outputs"]
        for name, page in lecturer.uploads().items()
    }
    assert "7 of 10" in str(pages["101", "9001"]) and "6 of 10" in str(pages["102", "9003"])


def test_brightspace_gets_its_own_folders_back(lecturer):
    lecturer.grade({f"1-7 - Bo Wu - {DATED}": ANN})
    assert list(lecturer.uploads()) == ["1-7 - Bo Wu - Oct 10, 2025 1022 AM/feedback.html"]


@pytest.mark.parametrize("content", [b"", b'a;b\r"x;""y";\x81\xe9\r\n\n"open', b"a,b\n1"])
def test_a_sheet_that_is_not_changed_keeps_every_byte(content):
    assert bytes(CsvFile(content)) == content

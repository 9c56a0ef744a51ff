"""Whose file is whose. The layout is decided once, from all the names in a download."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from os.path import commonprefix
from statistics import median

MOODLE = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(?=_|$)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<date>((?! - ).)*\d{4}((?! - ).)*)(?= - |$)"
)
BLACKBOARD = re.compile(r"(?P<start>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})")
CANVAS_FILE = r"_(?:(?P<file>[1-9]\d*)_(?=.)|(?=(?:text|link)\.html$))"
CANVAS = re.compile(r"(?P<name>[^A-Z ]*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)" + CANVAS_FILE)
CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5})" + CANVAS_FILE)
CANVAS_NUMBERED = re.compile(r"(?P<name>[^A-Z ]*?_\d+)_(?P<id>[1-9]\d*)" + CANVAS_FILE)
PATTERNS = {
    "moodle": [MOODLE],
    "brightspace": [BRIGHTSPACE],
    "blackboard": [BLACKBOARD],
    "canvas": [CANVAS_ANONYMOUS, CANVAS],  # last, since other names can look like these
}
LAYOUTS = (*PATTERNS, "plain")


@dataclass(frozen=True)
class Owner:
    """A student or a group, as one name in the download gives them."""

    layout: str
    name: str
    id: str = ""
    late: bool = False
    attempt: str = ""  # later attempts sort later; empty if the name does not tell
    prefix: str = ""  # how the platform starts this owner's file names

    @property
    def key(self) -> str:
        """What stays the same from one download to the next."""
        # Blackboard's names do not show where the assignment ends and the username starts.
        own = self.prefix if self.layout == "blackboard" else self.id or self.name
        return f"{self.layout} {own}"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id not in ("", self.name) else self.name


def fits(name: str, layout: str) -> bool:
    return any(pattern.match(name) for pattern in PATTERNS[layout])


def layout_of(name: str) -> str:
    return next((layout for layout in PATTERNS if fits(name, layout)), "plain")


def choose_layout(names: Sequence[str]) -> str:
    """`names` are those at the top of the download that may hold a notebook."""
    examples = {layout_of(name): name for name in names}
    if len(examples) > 1:
        kinds = ", ".join(f"{name} ({layout})" for layout, name in examples.items())
        raise ValueError(
            f"The names are of different kinds, so it is not clear whose they are: {kinds}. Grade "
            "each kind from a folder of its own into the same --out, or add --layout plain if "
            "each name is one student."
        )
    layout = next(iter(examples), "plain")
    if layout == "canvas" and len(names) > 1 and not CANVAS_ANONYMOUS.match(names[0]):  # noqa: SIM102
        if len({owner.key for owner in _canvas(names)}) == 1:
            raise ValueError(
                f"{names[0]} and {names[1]} may be one student's files from Canvas, or the files "
                "of two students. Add --layout canvas or --layout plain."
            )
    return layout


def owners(names: Sequence[str], layout: str) -> list[Owner]:
    """The owner of each name, all of which fit this layout."""
    if layout == "plain":
        return [Owner(layout, name, prefix=name) for name in names]
    found, first = _read_names(names, layout), dict[str, Owner]()
    for owner in found:
        if (other := first.setdefault(owner.key, owner)).name != owner.name:
            raise ValueError(
                f"{other.name} and {owner.name} have the same number, {owner.id}, so this is not "
                f"one download from {layout.title()}. If each name is one student, add "
                "--layout plain."
            )
    return found


def _read_names(names: Sequence[str], layout: str) -> list[Owner]:
    if layout == "canvas":
        return _canvas(names)
    matches = list(filter(None, map(PATTERNS[layout][0].match, names)))
    if layout == "moodle":
        return [Owner(layout, m["name"], m["id"] or "") for m in matches]
    if layout == "brightspace":
        return [Owner(layout, m["name"], m["id"], False, _moment(m["date"]), m[0]) for m in matches]
    return _blackboard(matches)


def _moment(date: str) -> str:
    """Brightspace writes the date in the lecturer's language, and the time without its colon."""
    import dateparser  # slow to load

    if re.search(r"\b\d\d?[-/.]\d\d?[-/.]\d{4}", date):  # the day or the month may come first
        return ""
    moment = dateparser.parse(
        re.sub(r"(\d\d?)(\d\d)(?=\D*$)", r"\1:\2", date), settings={"STRICT_PARSING": True}
    )
    return moment.isoformat() if moment else ""


def _blackboard(matches: Sequence[re.Match[str]]) -> list[Owner]:
    title = commonprefix([match["start"] for match in matches]).rpartition("_")[0]  # noqa: RUF071
    usernames = [match["start"].removeprefix(f"{title}_") for match in matches]
    return [
        Owner("blackboard", username, username, False, match["time"], match["start"])
        for username, match in zip(usernames, matches, strict=True)
    ]


def _canvas(names: Sequence[str]) -> list[Owner]:
    readings = list(map(_canvas_readings, names))
    certain = [int(only["file"]) for only, *others in readings if only["file"] and not others]
    found = []
    for first, *others in readings:
        match = first
        if others and certain:  # Canvas numbers its files in order, so a class's lie close together
            match = min(first, *others, key=lambda m: abs(log(int(m["file"]) / median(certain))))
        elif others and int(first["id"]) < 100:  # a group's number rather than a user's
            match = others[0]
        name, file = match.groupdict().get("name", match["id"]), match["file"] or ""
        late = bool(match.groupdict().get("late"))
        found.append(Owner("canvas", name, match["id"], late, file.zfill(20), match[0]))
    return found


def _canvas_readings(name: str) -> list[re.Match[str]]:
    """In group_1_102_9003_a, the 1 may end the name, or the 9003 may start the file's name."""
    first = CANVAS_ANONYMOUS.match(name) or CANVAS.match(name)
    assert first
    second = CANVAS_NUMBERED.match(name)
    if second and second["id"] == first["file"] and not first["late"]:
        if not second["file"]:
            return [second]
        if int(second["file"]) > int(second["id"]):  # a site has more files than users
            return [first, second]
    return [first]

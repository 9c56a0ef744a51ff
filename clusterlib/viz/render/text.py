"""How wide a text is, and how to shorten names so that they still differ."""

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import east_asian_width

SMALLEST_TEXT = 9


@lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """An estimate that errs on the wide side, since fonts differ between machines."""
    return size * sum(
        1 if east_asian_width(letter) in "WF" else 0.7 if letter.isupper() else 0.56
        for letter in text
    )


def shortened(text: str, length: int, tail: int = 0) -> str:
    """At most `length` letters, of which the last `tail` are the text's own ending."""
    if len(text) <= length:
        return text
    return text[: length - tail - 1] + "…" + text[len(text) - tail :]


def told_apart(names: Iterable[object], length: int) -> list[str]:
    """The names in `length` letters, or in as few more as keep different names different."""
    texts = [str(name) for name in names]
    count = len(set(texts))
    if len(set(short := [shortened(text, length) for text in texts])) == count:
        return short
    # Whole words that all begin with can go, as long as something of each text is left.
    first, last = min(texts), max(texts)  # what these share, all do
    breaks = [i + 1 for i, letter in enumerate(first[:-1]) if not letter.isalnum()]
    if shared := max((end for end in breaks if first[:end] == last[:end]), default=0):
        texts = ["…" + text[shared:] for text in texts]
    while True:
        for tail in (0, length // 2, length - 4):
            if len(set(short := [shortened(text, length, tail) for text in texts])) == count:
                return short
        length += 2

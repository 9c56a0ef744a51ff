"""Links from one file of a course to another."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

# Code is matched too, so that what looks like a link inside it is passed over.
CODE = r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]+\$(?!\])"
DEFINITION = re.compile(
    CODE + r"|^ {0,3}\[(?P<label>[^\[\]^]+)\]: *(?P<address>\S+( \"[^\"\n]*\")?) *(\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
REFERENCE = re.compile(
    CODE + r"|(?<![\\A-Za-z0-9])\[(?P<words>[^\[\]]*)\](\[(?P<label>[^\[\]]*)\])?(?!\()", re.DOTALL
)
LINK = re.compile(
    CODE + r"|(?<!!)\[(?P<words>[^\[\]]*)\]\(<?(?P<address>[^()<>\s]+)>?(?: \"[^\"]*\")?\)"
    r"|<a [^>]*?href=[\"'](?P<href>[^\"']+)[^>]*>(?P<inside>.*?)</a>",
    re.DOTALL,
)


def target(address: str, origin: str) -> str | None:
    """The path in the course to which a link in the file `origin` leads. None for the web."""
    parts = urlsplit(address)
    if parts.scheme or parts.netloc:
        return None
    path = posixpath.join(posixpath.dirname(origin), unquote(parts.path)) if parts.path else origin
    return posixpath.normpath(path)


def targets(text: str, origin: str) -> set[str]:
    addresses = (found["address"] or found["href"] for found in LINK.finditer(text))
    return {path for address in addresses if address and (path := target(address, origin))}


def with_inline_links(text: str) -> str:
    """Writes `[words][label]` as `[words](address)`, and drops the lines that define labels."""
    addresses: dict[str, str] = {}

    def define(found: re.Match[str]) -> str:
        if not found["label"]:
            return found[0]
        addresses.setdefault(found["label"].casefold(), found["address"])
        return ""

    def inline(found: re.Match[str]) -> str:
        address = addresses.get((found["label"] or found["words"] or "").casefold())
        return f"[{found['words']}]({address})" if address else found[0]

    return REFERENCE.sub(inline, DEFINITION.sub(define, text))


def without_dead_links(text: str, origin: str, places: Collection[str]) -> str:
    """Only the words stay of a link that leads to none of `places`: paths, and path#heading."""

    def mended(found: re.Match[str]) -> str:
        address, words = found["address"] or found["href"], found["words"] or found["inside"] or ""
        path = address and target(address, origin)
        if not path:
            return found[0]
        heading = unquote(urlsplit(address).fragment)
        return found[0] if (f"{path}#{heading}" if heading else path) in places else words

    return LINK.sub(mended, text)


def headings_in(text: str) -> list[str]:
    """Headings and anchors, as Jupyter writes them after the # of a link."""
    titles = [title.strip().replace(" ", "-") for title in re.findall(r"^#+ (.+)", text, re.M)]
    return titles + re.findall(r"<\w[^>]*\s(?:id|name)=[\"']([^\"']+)", text)

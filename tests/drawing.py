"""Draws every step of a player, since an error may hide at a slider position that nobody visits."""

import json
import re
import zlib
from base64 import b64decode

from clusterlib.viz.render import poster
from clusterlib.viz.render.payload import pack


def unpacked(packed):
    """What the browser reads."""
    return json.loads(zlib.decompress(b64decode(packed)).partition(b"\n")[0])


def draw_every_step(player, matplotlib=True):
    """Lay out and pack all scenes for the browser, draw them, and return the captions."""
    captions = [scene.caption for scene in player]
    assert pack({(): player.run})
    for caption in captions:
        assert not re.search(r"\bnan\b|np\.(float|int|str)", caption), caption
    if matplotlib:
        pages = poster.Pages(list(player), [""] * len(player))
        for step in range(len(player)):
            image = poster.pixels(pages.figure(step), dpi=20)  # the same calls, on few pixels
            assert len(image.getcolors()) > 1, "the picture is blank"
    return captions

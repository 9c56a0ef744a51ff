"""Pages for posters, GIFs, PDFs and SVGs: sheets and a caption on a Matplotlib figure."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

import numpy as np
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from ..marks import INK, PAPER, Text
from ..scene import Scene
from . import theme
from .artists import artists
from .layout import Layout, Picture, Sheet

DPI = 72  # so that one of Matplotlib's points is one pixel
PIXELS_PER_INCH = 112  # on a page of a chosen size, where ticks are then set in 9 points
CAPTION_SIZE, CAPTION_LINE, NARROWEST = 16, 23, 680

Inches = tuple[float, float] | None  # None: as large as the pictures need


class Pages:
    """Scenes over their captions, on pages that all have one size."""

    def __init__(self, scenes: Sequence[Scene], captions: Sequence[str], size: Inches = None):
        self.per_inch = PIXELS_PER_INCH if size else DPI
        self.pictures = [] if size else Layout().pictures(scenes)
        widest = max([NARROWEST, *(_row_width(row) for rows in self.pictures for row in rows)])
        self.width = size[0] * self.per_inch if size else widest
        self.lines = [_wrapped(caption, self.width) for caption in captions]
        foot = CAPTION_LINE * max(map(len, self.lines)) + 8
        if size:
            self.pictures = Layout((self.width, size[1] * self.per_inch - foot)).pictures(scenes)
            areas = (sheet.area for rows in self.pictures for row in rows for sheet in row)
            if any(min(area.right - area.left, area.bottom - area.top) < 20 for area in areas):
                inches = f"{size[0]} by {size[1]} inches"
                raise ValueError(f"At {inches}, the words leave no room to draw in.")
        self.bottom = max(sum(row[0].size[1] for row in rows) for rows in self.pictures)
        self.height = size[1] * self.per_inch if size else self.bottom + foot

    def figure(self, step: int, rows: Picture | None = None) -> Figure:
        """The page of a step. `rows` may take the place of its picture, while marks move."""
        width, height, lines, scale = self.width, self.height, self.lines[step], DPI / self.per_inch
        inches = width / self.per_inch, height / self.per_inch
        figure = Figure(inches, dpi=DPI, facecolor=theme.LIGHT[PAPER])
        page = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        picture = _picture(rows or self.pictures[step], width, page, scale)
        xy = [(14, self.bottom + CAPTION_LINE * (line + 0.6)) for line in range(len(lines))]
        caption = artists(Text(xy, lines, INK, CAPTION_SIZE, "left"), page, scale)
        for order, artist in enumerate([*picture, *caption]):
            figure.add_artist(artist).set_zorder(order)
        return figure


def pixels(figure: Figure, dpi: float | None = None) -> PIL.Image.Image:
    """The figure with a small palette, which keeps notebooks and GIFs light."""
    figure.set_dpi(dpi or figure.dpi)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = PIL.Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    reduced = image.quantize(255, PIL.Image.Quantize.FASTOCTREE)
    # Averaging over similar colours would leave the paper slightly grey.
    reduced.putpalette([255 if level > 250 else level for level in reduced.getpalette() or []])
    return reduced


def _row_width(row: list[Sheet]) -> int:
    return sum(sheet.size[0] for sheet in row)


def _wrapped(caption: str, width: float) -> list[str]:
    letters = int((width - 28) / (0.52 * CAPTION_SIZE))
    return [line for paragraph in caption.splitlines() for line in wrap(paragraph, letters)]


def _picture(rows: Picture, width: float, page: Transform, scale: float) -> Iterator[Artist]:
    top = 0
    for row in rows:
        left = (width - _row_width(row)) / 2
        for sheet in row:
            to_page = Affine2D().translate(left, top) + page
            clip = TransformedBbox(Bbox.from_extents(*sheet.area.edges), to_page)
            for artist in (each for mark in sheet.inside for each in artists(mark, to_page, scale)):
                artist.set_clip_box(clip)
                yield artist
            for mark in [*sheet.surround, *sheet.words]:
                yield from artists(mark, to_page, scale)
            left += sheet.size[0]
        top += row[0].size[1]

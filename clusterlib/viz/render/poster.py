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


def laid_out(scenes: Sequence[Scene], captions: Sequence[str], size: Inches) -> list[Picture]:
    if size is None:
        return Layout().pictures(scenes)
    width, height = np.multiply(size, PIXELS_PER_INCH)
    foot = _caption_height([_wrapped(caption, width) for caption in captions])
    pictures = Layout(page=(width, height - foot)).pictures(scenes)
    areas = (sheet.area for rows in pictures for row in rows for sheet in row)
    if any(min(area.right - area.left, area.bottom - area.top) < 20 for area in areas):
        raise ValueError(f"At {size[0]} by {size[1]} inches, the words leave no room to draw in.")
    return pictures


def drawn(pictures: Sequence[Picture], captions: Sequence[str], size: Inches) -> Iterator[Figure]:
    """A figure for each picture, all of one size."""
    per_inch = PIXELS_PER_INCH if size else DPI
    widest = max([NARROWEST, *(_row_width(row) for rows in pictures for row in rows)])
    width = size[0] * per_inch if size else widest
    picture_height = max(sum(row[0].size[1] for row in rows) for rows in pictures)
    wrapped = [_wrapped(caption, width) for caption in captions]
    height = size[1] * per_inch if size else picture_height + _caption_height(wrapped)
    for rows, lines in zip(pictures, wrapped, strict=True):
        figure = Figure(size or (width / DPI, height / DPI), dpi=DPI, facecolor=theme.LIGHT[PAPER])
        page = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        xy = [(14, picture_height + CAPTION_LINE * (line + 0.6)) for line in range(len(lines))]
        caption = artists(Text(xy, lines, INK, CAPTION_SIZE, "left"), page, DPI / per_inch)
        for order, artist in enumerate([*_picture(rows, width, page, DPI / per_inch), *caption]):
            artist.set_zorder(order)
            figure.add_artist(artist)
        yield figure


def figures(scenes: Sequence[Scene], captions: Sequence[str], size: Inches) -> Iterator[Figure]:
    return drawn(laid_out(scenes, captions, size), captions, size)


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


def _caption_height(wrapped: list[list[str]]) -> int:
    return CAPTION_LINE * max(map(len, wrapped)) + 8


def _picture(rows: Picture, width: float, page: Transform, scale: float) -> Iterator[Artist]:
    top = 0
    for row in rows:
        left = (width - _row_width(row)) / 2
        for sheet in row:
            yield from _sheet(sheet, Affine2D().translate(left, top) + page, scale)
            left += sheet.size[0]
        top += row[0].size[1]


def _sheet(sheet: Sheet, to_page: Transform, scale: float) -> Iterator[Artist]:
    clip = TransformedBbox(Bbox.from_extents(*sheet.area.edges), to_page)
    for mark in sheet.inside:
        for artist in artists(mark, to_page, scale):
            artist.set_clip_box(clip)
            yield artist
    for mark in sheet.outside:
        yield from artists(mark, to_page, scale)

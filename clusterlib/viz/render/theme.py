"""The colours and marker shapes that both renderers use."""

import numpy as np

from ...core.arrays import Matrix

# The clusters' colours, then PAPER, FAINT, HIGHLIGHT, INK and GREY, which count from the end.
LIGHT = (
    "#0072b2 #e69f00 #009e73 #8e5fbf #56b4e9 #a6611a #cc79a7 #8c9a1e #1b5f66 "
    "#ffffff #d3d8de #e0193c #1f2933 #7d8793"
).split()
DARK = (
    "#4ea5e8 #f2b134 #2fc79b #b592e6 #a5dcf7 #cf8e4e #e8a0c6 #bcc94a #4f9aa1 "
    "#111111 #434a54 #ff5c74 #e8ecf1 #98a2ae"
).split()
CLUSTER_COLOURS = 9
CLUSTER_SHAPES = 7  # shares no factor with the colours, so 63 clusters all look different

POSITIVE, NEGATIVE = (24, 128, 205), (230, 130, 0)  # matrix cells, on either background


def _polygon(radii: list[float], corners: int, turn: float = 0) -> Matrix:
    """Corners at equal angles, starting straight up, whose distances cycle through `radii`."""
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    return np.resize(radii, corners)[:, None] * np.c_[np.sin(angles), -np.cos(angles)]


# Outlines of about equal area, with y pointing down. STAR is the last.
SHAPES = [
    _polygon([1], 24),
    _polygon([1.4], 3),
    _polygon([1.25], 4, turn=1 / 8),
    _polygon([1.3], 4),
    _polygon([1.4], 3, turn=1 / 2),
    _polygon([1.4, 1.4, 0.51], 12, turn=-1 / 24),
    _polygon([1.4, 1.4, 0.51], 12, turn=1 / 12),
    _polygon([1.45, 0.66], 10),
]

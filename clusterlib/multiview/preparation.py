"""The step that every multi-view method starts with: scale each view, and leave out noise."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ..core.arrays import Mask
from .noise import Scores, noise_scores
from .views import Views


class Detail:
    """A step that `fit` and the player see, and `steps(X)` yields only with `detailed=True`."""


@dataclass(frozen=True)
class Preparation(Detail):
    """Every view, scaled; which are kept; and the scores that decided it, if any were taken."""

    scaled: Views
    kept: Mask
    scores: Scores | None

    @cached_property
    def views(self) -> Views:
        """What the method gets."""
        return self.scaled.only(self.kept)

    @property
    def left_out(self) -> list[str]:
        return list(compress(self.scaled.names, ~self.kept))


def without_noise(given: Views, scaled: Views, c: int) -> Preparation:
    """A view is left out if it fails both tests, and the views that pass can do without it."""
    scores = noise_scores(given, c)
    orphans = ~given.present[scores.passed].any(axis=0)
    step = Preparation(scaled, scores.passed | given.present[:, orphans].any(axis=1), scores)
    enough = len(np.unique(step.views.original)) >= c
    return step if enough else replace(step, kept=np.ones_like(step.kept))

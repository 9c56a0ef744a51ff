"""The scenes that one player shows, thinned if there are too many."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .scene import Scene, Shot

MOST_SCENES, FEWEST_SCENES = 200, 24
THINNED_SCENES = 50  # once steps are left out anyway, more would only cost time
MOST_COORDINATES = 2_000_000  # over all scenes: beyond this a browser is slow to start


@dataclass(frozen=True)
class Run:
    scenes: list[Scene]
    numbers: list[int]  # each scene's place in the whole run, from 0
    total: int

    @property
    def poster(self) -> Scene:
        """The one scene that stands for the run. It never gives a question away."""
        questions = [scene for scene in self.scenes if scene.question]
        keys = [scene for scene in self.scenes if scene.key]
        return questions[0] if questions else (keys or self.scenes)[-1]

    def counter(self, index: int) -> str:
        if self.total == 1:
            return ""
        thinned = f" ({len(self.scenes)} shown)" if len(self.scenes) < self.total else ""
        return f"Step {self.numbers[index] + 1:,} of {self.total:,}{thinned}"

    def key_steps(self, most: int = 4) -> list[int]:
        """The scenes for a handout: the key ones, or else some that are evenly spread."""
        keys = [index for index, scene in enumerate(self.scenes) if scene.key]
        candidates = keys if len(keys) > 1 else list(range(len(self.scenes)))
        return [candidates[index] for index in _spread(0, len(candidates), most)]


def built(shot: Shot) -> Scene:
    return shot if isinstance(shot, Scene) else shot()


def record(story: Iterable[Shot], most: int = MOST_SCENES) -> Run:
    shots = list(story) if isinstance(story, Iterable) else [story]
    if not all(isinstance(shot, Scene) or callable(shot) for shot in shots):
        raise TypeError(
            f"Cannot show {type(story).__name__!r}. Return a figure from cl.plot, or a player."
        )
    if not shots:
        raise ValueError("There is nothing to show: the run has no steps.")
    probes = {index: built(shots[index]) for index in (len(shots) // 2, len(shots) - 1)}
    weight = max(map(_weight, probes.values()))
    thinned = _thinned(len(shots), int(np.clip(MOST_COORDINATES // weight, FEWEST_SCENES, most)))
    keys = [index for index, shot in enumerate(shots) if isinstance(shot, Scene) and shot.key]
    numbers = sorted({*thinned, *keys[:FEWEST_SCENES]})
    return Run([probes.get(index) or built(shots[index]) for index in numbers], numbers, len(shots))


def _weight(scene: Scene) -> int:
    marks = [mark for panel in scene.panels for mark in panel.marks]
    return 1 + sum(np.size(mark.xy) if hasattr(mark, "xy") else 10_000 for mark in marks)


def _thinned(total: int, most: int) -> list[int]:
    """Keep the opening, where the method shows, and the ending, where the result forms."""
    if total <= most:
        return list(range(total))
    most = min(most, THINNED_SCENES)
    opening, ending = most // 5, 2 * most // 5
    middle = _spread(opening, total - ending, most - opening - ending)
    return [*range(opening), *middle, *range(total - ending, total)]


def _spread(start: int, stop: int, count: int) -> list[int]:
    return sorted({round(place) for place in np.linspace(start, stop - 1, count).tolist()})

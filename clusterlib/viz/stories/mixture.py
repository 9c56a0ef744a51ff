"""The story of EM: objects share themselves out, and the Gaussians follow their shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...gaussians import COVARIANCE_TYPES, Mixture
from ...mixture import GaussianMixture, Step
from ...mixture_starts import Trial
from ..marks import GREY, INK, Curve, Mark, Points
from ..panels import bars_panel, counted, curves_panel, distinct_numbers, number
from ..render.text import told_apart
from ..scene import Axis, Panel, Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .density import bells, ellipses, shared_objects
from .partitions import rings, stars

SURE = 0.9


@tell.register
def mixture_story(model: GaussianMixture, X: Data, options: Options) -> Iterator[Shot]:
    """The choices in brief, and then every round of the start that was kept."""
    runs: list[list[Step]] = [[]]
    for step in model.steps(X):
        if step.kind in ("start", "best"):
            runs.append([])
        runs[-1].append(step)
    steps, *trials = runs
    if trials:
        (floor,), (best, *rest) = steps, trials.pop()
        steps = trials[best.best][1:] + rest
    staged = Stage.of if model.covariance_type == "spherical" else Stage.in_any_units
    stage = staged(X, options.names).including(steps[0].mixture.means)
    if steps[0].mixture.means.shape[1] == 1:  # the room goes to the bell curves
        stage = replace(
            stage, y=replace(stage.y, start=-0.3 * stage.y.stop, stop=1.7 * stage.y.stop)
        )
    story = Rounds(stage, steps, options.compact)
    if trials and not options.compact:
        yield story.floor(floor)
        for place, trial in enumerate(trials if len(trials) > 1 else []):
            yield from story.trial(place, trial, best.trials, floor)
    yield story.start(best if trials else None)
    for t, step in enumerate(steps):
        asks = options.predict and step.kind == "E" and model.n_components > 1
        if asks and (t == 0 or np.any(step.labels != steps[t - 1].labels)):
            yield story.asking(t)
        yield story.at(t) if t in (0, 1, len(steps) - 1) else partial(story.at, t)


@default_controls.register
def mixture_controls(model: GaussianMixture, X: Data) -> dict[str, list[Any]]:
    controls: dict[str, list[Any]] = {"covariance_type": list(COVARIANCE_TYPES)}
    if model.means_init is None:
        controls["n_components"] = list(range(1, min(6, np.shape(X)[0]) + 1))
    return controls


@dataclass(eq=False)
class Rounds:
    """The scenes of one run."""

    stage: Stage
    steps: Sequence[Step]
    compact: bool

    def _panel(self, mixture: Mixture, objects: list[Mark], title: str) -> Panel:
        if mixture.means.shape[1] == 1:
            marks = [*bells(self.stage, mixture), *objects]
        else:
            centres = stars(self.stage.project(mixture.means))
            marks = [*ellipses(self.stage, mixture), *objects, *centres]
        return self.stage.panel(marks, title)

    def _scene(self, t: int, objects: list[Mark], title: str, caption: str, **more: Any) -> Scene:
        """The mixture of step t, with the likelihoods that are known at that step."""
        panels = [self._panel(self.steps[max(t, 0)].mixture, objects, title)]
        if not self.compact:
            heights = [step.log_likelihood for step in self.steps[::2]]
            known = t // 2 + 1 - ("question" in more and t % 2 == 0)
            rounds = np.arange(1, len(heights) + 1)
            curve = curves_panel(rounds, heights, "Log-likelihood per object", "round", upto=known)
            inked = [replace(m, colour=INK) for m in curve.marks if isinstance(m, Curve | Points)]
            y = Axis.around([*heights, max(heights) - 0.1])  # a flat curve should look flat
            panels.append(replace(curve, marks=inked, y=y, share=0.6))
        return Scene(panels, caption, **more)

    def floor(self, step: Step) -> Scene:
        widths = np.sqrt(step.shape.floor)
        listed = ", ".join(number(width, 2) for width in widths[:6]) + ", ..." * (len(widths) > 6)
        caption = (
            "No variance may be below a twelfth of the squared gap between a column's values: σ ≥ "
            f"{listed}."
        )
        if step.shape.added:
            caption = f"reg_covar = {number(step.shape.floor[0])} is added to every variance."
        draw = bells if len(widths) == 1 else ellipses
        marks = [*self.stage.objects(), *draw(self.stage, step.mixture)]
        panel = self.stage.panel(marks, "The narrowest Gaussian")
        bars = dict(zip(told_apart(self.stage.values, 12), widths, strict=False))
        return Scene(
            [panel, replace(bars_panel(bars, "Least σ", colour=GREY, digits=2), share=0.6)],
            caption,
            step=step,
        )

    def trial(
        self, place: int, steps: list[Step], trials: Sequence[Trial], floor: Step
    ) -> Iterator[Scene]:
        """One start, and where its first rounds take it."""
        start, end, trial = steps[0], steps[-1], trials[place]
        places, heights = range(1, len(trials) + 1), [each.score for each in trials]
        x = Axis(0.5, len(trials) + 0.5, "start", whole=True)
        scored = [height for height in heights if height > -np.inf] or [0.0]
        y = Axis.around([*scored, min(scored) - 0.1], pad=0.15)
        outcome = "But one Gaussian holds too few objects, or only strays."
        if trial.score > -np.inf:
            outcome = f"Less a price for doubt and narrow bells: {number(trial.score, 4)}."
        is_plain = start.shape is floor.shape
        wary = "" if is_plain else " Here the floor is a fifth of the squared gap."
        captions = (
            f"Try start {place + 1}: fit a Gaussian to each cluster of {trial.method}.{wary}",
            f"After {counted(end.round - 1, 'round')} its log-likelihood is "
            f"{number(end.log_likelihood, 4)}. {outcome}",
        )
        for done, (step, caption) in enumerate(zip((start, end), captions, strict=True)):
            labels = np.where(step.memberships.any(axis=1), step.labels, GREY)
            panel = self._panel(step.mixture, self.stage.objects(labels), f"Start {place + 1}")
            known = np.c_[places, heights][: place + done]
            dots = Points(known[known[:, 1] > -np.inf], INK, 6)
            yield Scene([panel, Panel([dots], x, y, "Score", share=0.6)], caption, step=step)

    def start(self, best: Step | None) -> Scene:
        caption = f"Start with {counted(len(self.steps[0].mixture.means), 'Gaussian')}, "
        caption += f"fitted to {best.trials[best.best].method}." if best else "at the given means."
        if best and len(best.trials) > 1 and not self.compact:
            caption = (
                f"Keep start {best.best + 1}: none scores higher. Here it is again, round by round."
            )
        return self._scene(-1, self.stage.objects(), "Start", caption, key=True, step=best)

    def at(self, t: int) -> Scene:
        step = self.steps[t]
        caption = self._expected(t) if step.kind == "E" else self._maximised(step)
        title = f"Round {step.round}: {step.kind} step"
        shown = {"labels": step.labels, "centres": step.mixture.means, "step": step}
        shown["values"] = {"membership": step.memberships.max(axis=1)}
        objects = shared_objects(self.stage, step.memberships)
        return self._scene(
            t, objects, title, caption, key=t in (0, 1, len(self.steps) - 1), **shown
        )

    def _expected(self, t: int) -> str:
        step = self.steps[t]
        best = step.memberships.max(axis=1)
        unsure = f"Less than {SURE:.0%} sure: {np.sum(best < SURE):,} of {len(best):,}."
        now = number(step.log_likelihood, 4)
        if t == len(self.steps) - 1:
            reason = "has settled" if step.settled else "is cut off by max_iter"
            return f"The log-likelihood {reason} at {now}. {unsure}"
        if self.compact:
            return f"E step: {unsure}"
        if t:
            old, new = distinct_numbers(self.steps[t - 1].log_likelihood, step.log_likelihood, 4)
            return f"E step: new shares, and the log-likelihood goes from {old} to {new}. {unsure}"
        i = int(best.argmin())
        return (
            f"E step: each object is shared out, and its inner colour shows its second share. "
            f"The least sure is {self.stage.name(i)}: {best[i]:.0%} for cluster {step.labels[i]}."
        )

    def _maximised(self, step: Step) -> str:
        if self.compact:
            return "M step: refit the Gaussians."
        weights = ", ".join(f"{weight:.2f}" for weight in step.mixture.weights[:6])
        more = ", ..." if len(step.mixture.weights) > 6 else "."
        return (
            "M step: each Gaussian takes the mean and spread of the objects, counted by their "
            f"shares. The weights become {weights}{more}"
        )

    def asking(self, t: int) -> Scene:
        """Asks about an object that leans clearly, but not wholly, to one side."""
        step = self.steps[t]
        i = int(np.abs(step.memberships.max(axis=1) - 0.8).argmin())
        name, shares = self.stage.name(i), step.memberships[i]

        def why(pick: int) -> str:
            return (
                f"Gaussian {pick} gets {shares[pick]:.0%} of {name}. A share is weight times "
                "density, so a Gaussian's width counts as well as its distance."
            )

        prompt = f"Which Gaussian gets the largest share of {name}?"
        question = cluster_question(prompt, self.stage.project(step.mixture.means), -shares, why)
        objects = [*self.stage.objects(), rings(self.stage, [i])]
        caption = "The Gaussians stand still while the objects are shared out."
        return self._scene(t, objects, f"Round {step.round}: E step", caption, question=question)

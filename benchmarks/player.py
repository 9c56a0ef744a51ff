"""From a key or the mouse to the new picture, in Chromium against a real JupyterLab."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from clusterlib.course.browser import OFFLINE_FLAGS, find_browser
from tests.browser.lab import Lab, running_lab

from .harness import Job

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
REPEATS = 24  # about half the keys come while marks move, and wait for the screen's next frame

DATA = """import clusterlib as cl, numpy as np, ipywidgets, matplotlib.pyplot as plt
X = np.random.default_rng({seed}).normal(size=({n}, 2))
model = cl.KMeans(5, init=X[:5], max_iter=15)
steps = list(model.steps(X))"""
USUAL_WAY = """@ipywidgets.interact(step=(0, len(steps) - 1))
def show(step=0):
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
    left.scatter(*X.T, c=steps[step].labels)
    left.scatter(*steps[step].centres.T, marker="*", s=200)
    right.plot([each.inertia for each in steps[: step + 1]], marker="o")
    plt.show()"""
# Every point travels at every step.
MOVING = """from clusterlib.viz.player.player import Player
from clusterlib.viz.scene import Scene
clouds = np.random.default_rng({seed}).uniform(size=(2, 2_000, 2))
Player([Scene(cl.plot.scatter(X, np.arange(2_000) % 5).panels, "") for X in clouds])"""
SECONDS_PER_FRAME = """async ({ player }) => {
  const times = [];
  for (const direction of [1, -1, 1, -1]) {
    player.advance(direction);
    if (!player.moving) throw new Error("nothing moves");
    let frames = 0, start = performance.now();
    for (; player.moving; frames++) await new Promise(requestAnimationFrame);
    times.push((performance.now() - start) / frames / 1000);
  }
  return times;
}"""
LESSON_DATA = {
    "k-means, 300 points": "cl.KMeans(3), blobs(300, random_state={seed})[0]",
    "agglomerative, 6 points": "cl.AgglomerativeClustering(), six_points()",
    "agglomerative, penguins": "cl.AgglomerativeClustering(3), cl.standardize(penguins()[0])",
    "spectral, 200 points": "cl.SpectralClustering(2), moons(200, random_state={seed})[0]",
    "DBSCAN, 200 points": "cl.DBSCAN(0.2), moons(200, random_state={seed})[0]",
    "k-medoids, 300 points": "cl.KMedoids(3), blobs(300, random_state={seed})[0]",
    "relocation, 300 points": "cl.Relocation(3), blobs(300, random_state={seed})[0]",
    "HDBSCAN, 300 points": "cl.HDBSCAN(), blobs(300, random_state={seed})[0]",
    "mixture, 300 points": "cl.GaussianMixture(3), blobs(300, random_state={seed})[0]",
}
METHODS = ["KMeans(3)", "AgglomerativeClustering(3)", "SpectralClustering(3)", "DBSCAN()"]
METHODS += ["KMedoids(3)", "Relocation(3)", "GaussianMixture(3)"]


def stopwatch(lab: Lab, cell: int, event: str, action, repeats: int = REPEATS) -> float:
    """The median time from `event` until the cell has painted another picture."""
    element, times = lab.notebook.locator(".jp-Cell").nth(cell), []
    for repeat in range(repeats + 1):
        element.evaluate(STOPWATCH, event)
        action(element, repeat)
        times.append(lab.page.evaluate("window.elapsed") / 1000)
        lab.page.wait_for_timeout(150)
    return median(times[1:])


def arrow(target: str, element, repeat: int) -> None:
    element.locator(target).press("ArrowRight" if repeat % 12 < 6 else "ArrowLeft")


def click_board(element, repeat: int) -> None:
    element.locator("canvas").first.click(position={"x": 130 + 9 * repeat, "y": 120})


def run_cell(element, repeat: int) -> None:
    element.locator(".cm-content").press("Control+Enter")


def key_jobs(lab: Lab, seed: int) -> Iterator[Job]:
    for n in (200, 5_000):
        data = DATA.format(seed=seed, n=n)
        lab.write(f"keys{n}.ipynb", data, "cl.animate(model, X, code=True)", USUAL_WAY)
        lab.run_all()
        ours = partial(stopwatch, lab, 1, "keydown", partial(arrow, ".cl-player"))
        peer = partial(stopwatch, lab, 2, "keydown", partial(arrow, ".noUi-handle"))
        name = f"key to first change, with motion and code, {n:,} points"
        yield Job(name, ours, peer, "interact + pyplot", self_timed=True, once=True)


def motion_jobs(lab: Lab, seed: int) -> Iterator[Job]:
    lab.write("motion.ipynb", "import clusterlib as cl, numpy as np", MOVING.format(seed=seed))
    lab.run_all()
    root = lab.notebook.locator(".cl-player")
    root.scroll_into_view_if_needed()
    seconds = median(root.evaluate(SECONDS_PER_FRAME))
    name = f"a frame of 2,000 moving points ({1 / seconds:.0f} frames a second)"
    yield Job(name, lambda: seconds, self_timed=True, once=True)


def cell_jobs(lab: Lab, seed: int) -> Iterator[Job]:
    calls = [f"cl.animate({code.format(seed=seed)})" for code in LESSON_DATA.values()]
    lab.write("first.ipynb", "import clusterlib as cl\nfrom clusterlib.datasets import *", *calls)
    lab.run_all()
    for cell, name in enumerate(LESSON_DATA, 1):
        first = partial(stopwatch, lab, cell, "keydown", run_cell, 5)
        yield Job(f"run cell to first frame: {name}", first, self_timed=True, once=True)


def playground_jobs(lab: Lab, seed: int) -> Iterator[Job]:
    data = f"import clusterlib as cl\nX, _ = cl.datasets.blobs(200, random_state={seed})"
    lab.write("board.ipynb", data, *(f"cl.playground(cl.{model}, X)" for model in METHODS))
    lab.run_all()
    for cell, model in enumerate(METHODS, 1):
        rerun = partial(stopwatch, lab, cell, "pointerup", click_board, 7)
        yield Job(f"playground, 200 points: {model}", rerun, self_timed=True, once=True)


def jobs(seed: int) -> Iterator[Job]:
    with sync_playwright() as playwright, TemporaryDirectory() as home:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE_FLAGS)
        with running_lab(browser, Path(home)) as lab:
            for group in (key_jobs, motion_jobs, cell_jobs, playground_jobs):
                yield from group(lab, seed)

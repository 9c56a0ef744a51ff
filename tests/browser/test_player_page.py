"""A saved player: motion, pointing, sliders and code, on a laptop and on a phone."""

import numpy as np
import pytest
from playwright.sync_api import expect

import clusterlib as cl
from clusterlib.viz.panels import matrix_panel
from clusterlib.viz.player.player import Player
from clusterlib.viz.scene import Scene
from clusterlib.viz.stage import Stage

from .test_live import SCREEN_FAULTS
from .watching import watched_page

X = np.array([[0, 0], [1, 0], [4, 2], [6, 3.5]])
PHONE = {"width": 375, "height": 667}
# The mean place, from 0 to 1 across the first canvas, of what is drawn in the second colour.
ORANGE = """({ player }) => {
  const canvas = player.picture.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const places = [];
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] > 220 && data[i + 2] < 20) places.push((i / 4) % canvas.width);
  }
  return places.reduce((a, b) => a + b) / places.length / canvas.width;
}"""
SPOT = """({ player: { data, scene, picture } }, i) => {
  const sheet = data.sheets[scene.rows[0][0]];
  const unit = picture.querySelector("canvas").offsetWidth / sheet.size[0] / data.precision.xy;
  const [x, y] = Array.from(data.arrays[sheet.objects.xy[0]].slice(2 * i), (at) => at * unit);
  return { x, y };
}"""


def sliding(X, reach=6):
    for x in (0, reach, 0):
        centres = np.array([(3, 0), (x, 3)])
        yield [0, 0, 0, 0], centres


def opened(page, player, folder):
    player.save(folder / "player.html")
    page.goto((folder / "player.html").as_uri())
    root = page.locator(".cl-player")
    root.evaluate("root => root.ready")
    return root


def test_a_centre_glides_and_a_key_interrupts_it(page, tmp_path):
    page.clock.install(time=0)
    root = opened(page, cl.animate(sliding, X), tmp_path)
    page.clock.pause_at(3600)
    start = root.evaluate(ORANGE)
    root.press("ArrowRight")
    expect(root.locator(".cl-counter")).to_have_text("Step 2 of 3")
    page.clock.run_for(250)
    midway = root.evaluate(ORANGE)
    page.clock.run_for(600)
    end = root.evaluate(ORANGE)
    assert start + 0.1 < midway < end - 0.1
    root.press("ArrowLeft")
    page.clock.run_for(250)
    assert start + 0.1 < root.evaluate(ORANGE) < end - 0.1
    root.press("End")
    assert root.evaluate(ORANGE) == pytest.approx(start, abs=0.01)
    page.clock.run_for(600)
    assert root.evaluate(SCREEN_FAULTS) == []


def test_nothing_moves_for_a_reader_who_asks_for_that(page, tmp_path):
    page.emulate_media(reduced_motion="reduce")
    root = opened(page, cl.animate(sliding, X), tmp_path)
    assert root.evaluate("({ player }) => player.advance(1) && !player.moving")
    assert root.evaluate(ORANGE) > 0.7


def test_a_slider_shows_the_result_and_the_code_its_values(page, tmp_path):
    player = cl.animate(sliding, X, controls={"reach": [2, 4, 6, 8]}, code=True)
    root = opened(page, player, tmp_path)
    root.get_by_label("reach").fill("0")
    expect(root.locator(".cl-counter")).to_have_text("Step 3 of 3")
    root.press("ArrowLeft")
    expect(root.locator(".cl-ran").last).to_contain_text("centres = [[3, 0], [2, 3]]")
    expect(root.locator(".cl-paused")).to_have_text("yield [0, 0, 0, 0], centres")


def test_a_tap_names_an_object_and_lights_it_in_every_panel(browser, tmp_path):
    stage = Stage.of(X, ["A", "B", "C", "<b>D"])
    panels = [stage.panel(stage.objects()), matrix_panel(np.eye(4), rows=range(4))]
    scene = Scene(panels, "", labels=[0, 0, 1, 1], values={"neighbours": [1, 1, 0, 0]})
    with watched_page(browser, has_touch=True) as page:
        root = opened(page, Player([scene]), tmp_path)
        objects, matrix = root.locator("canvas").all()
        before = matrix.evaluate("canvas => canvas.toDataURL()")
        objects.tap(position=root.evaluate(SPOT, 3))
        told = root.locator(".cl-card > *").all_inner_texts()
        assert told == ["<b>D", "cluster", "1", "neighbours", "0", "x", "6", "y", "3.5"]
        assert matrix.evaluate("canvas => canvas.toDataURL()") != before


def test_a_phone_shows_picture_and_question_together(page, tmp_path):
    page.set_viewport_size(PHONE)
    root = opened(page, cl.animate(cl.AgglomerativeClustering(), X, predict=True), tmp_path)
    for part in ("canvas", ".cl-prompt", ".cl-choices"):
        expect(root.locator(part).first).to_be_in_viewport(ratio=1)
    picture, words = (root.locator(part).first.bounding_box() for part in ("canvas", ".cl-footer"))
    assert picture["y"] + picture["height"] <= words["y"]


def test_on_a_phone_a_comparisons_panels_stay_with_their_run(page, tmp_path):
    page.set_viewport_size(PHONE)
    models = [cl.AgglomerativeClustering(linkage=name) for name in ("single", "complete", "ward")]
    root = opened(page, cl.animate(models, X), tmp_path)
    boxes = [canvas.bounding_box() for canvas in root.locator("canvas").all()]
    read = sorted(range(6), key=lambda i: (round(boxes[i]["y"]), boxes[i]["x"]))
    assert read == [0, 3, 1, 4, 2, 5]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

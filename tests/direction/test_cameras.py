import numpy as np
import oracle
import pytest
from media import live_cells
from scenery import inside, start_of, without_gliders

import lifeanim as la
from lifeanim.recipes.writing import write_recipe


@pytest.fixture(scope="module")
def fitted():
    plan = la.animate("r-pentomino", camera="fit", until=1100, frames=551, fps=30)._clip.plan
    return [plan.camera.view_at(k) for k in range(551)]


def test_fit_holds_the_action_and_lets_the_gliders_go(fitted):
    cells = start_of("r-pentomino")
    for view in fitted:
        action = without_gliders(cells)
        assert inside(action, view.cells) == action
        cells = oracle.run(cells, 2)
    assert fitted[-1].cells.width < np.ptp([x for x, _ in cells]) / 3
    assert fitted[0].zoom > 3 * fitted[-1].zoom


def test_fit_holds_the_whole_triangle_of_a_breeder():
    plan = la.animate("breeder", camera="fit", until=3000, frames=31, fps=3, size="640x360")._clip.plan
    pattern = la.load("breeder")
    for frame in range(31):
        assert plan.camera.view_at(frame).cells.union(pattern.bounds) == plan.camera.view_at(frame).cells
        pattern = pattern.after(100)
    assert pattern.bounds.width > 0.85 * plan.camera.view_at(30).cells.width


def test_a_recipe_holds_a_long_path_in_few_bytes():
    recipe = write_recipe(la.animate("r-pentomino", camera="fit", until=1100, frames=2000, fps=60)._clip).text
    assert len(recipe) < 15_000


def test_fit_never_jerks(fitted):
    zooms = np.array([float(view.zoom) for view in fitted])
    centres = np.array([[float(c) for c in view.cell_at(400, 300)] for view in fitted])
    assert np.abs(np.diff(centres, 2, axis=0) * zooms[1:-1, None]).max() < 1.5
    assert np.abs(np.diff(np.log(zooms), 2)).max() < 0.01


def test_fit_comes_to_rest_on_whole_pixels(fitted):
    last = fitted[-1]
    assert {value.denominator for value in (last.zoom, last.left * last.zoom, last.top * last.zoom)} == {1}


def test_a_fixed_camera_holds_even_the_escaping_gliders():
    *_, last = la.animate("r-pentomino", camera="fixed", until=1103, frames=2, cell=1, theme="mono").frames()
    assert len(live_cells(last.rgb())) == 116


def test_track_keeps_an_oblique_ship_in_place():
    frames = list(la.animate("sir-robin", camera="track", step=6, frames=20, cell=2, theme="mono").frames())
    assert len(live_cells(frames[0].rgb(), 2)) == 282
    assert all(np.array_equal(frame.indices, frames[0].indices) for frame in frames)


def test_track_refuses_what_is_no_ship():
    with pytest.raises(la.LifeanimError, match="spaceship"):
        la.animate("pulsar", camera="track").frames()


def test_keyframes_are_met_and_zoom_by_equal_ratios():
    keys = [
        {"time": 0, "centre": [3, 4], "zoom": 16},
        {"time": 2, "centre": [640, 0], "zoom": "1/64", "easing": "linear"},
    ]
    plan = la.animate("block", camera=keys, size="100x60", fps=5)._clip.plan
    assert plan.camera.view_at(0).cell_at(50, 30) == (3, 4)
    assert plan.camera.view_at(10).cell_at(50, 30) == (640, 0)
    assert [float(plan.camera.view_at(k).zoom) for k in range(11)] == pytest.approx(
        [16 / 2**k for k in range(11)]
    )

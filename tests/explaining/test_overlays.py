"""Titles, labels, counts and smooth, read back from the pixels."""

import json
import random
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, live_cells

import lifeanim as la

RED, BLUE = (255, 0, 0), (0, 0, 255)
VIEW = {"theme": "mono", "cell": 10, "view": (-10, -10, 40, 40), "start": 0, "fps": 10}


def box_of(pixels, colour):
    """The left, top, right and bottom of the pixels of a colour, or None."""
    ys, xs = np.nonzero((pixels == colour).all(axis=2))
    return np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]) if len(xs) else None


def middle(box):
    return (box[:2] + box[2:]) / 2


def first(source, **options):
    return next(la.animate(source, **options).frames()).rgb()


@pytest.mark.parametrize(
    "camera",
    [
        {"camera": "fit", "size": (300, 200)},
        {"view": (-5, -9, 30, 20), "cell": 9, "title": "Above", "shape": "hex"},
        {"camera": [{"time": 0, "centre": [0, 0], "zoom": 30}, {"time": 0.5, "centre": [9, 4], "zoom": 7.3}]},
    ],
)
def test_a_label_stays_on_its_cells_under_any_camera(camera):
    label = {"box": [0, 0, 2, 2], "colour": "red"}
    for frame in la.animate(
        "2o$2o!",
        theme={"background": "black", "alive": "blue", "text": "white"},
        frames=6,
        fps=10,
        labels=[label],
        **camera,
    ).frames():
        outline, cells = box_of(frame.rgb(), RED), box_of(frame.rgb(), BLUE)
        assert np.abs(middle(outline) - middle(cells)).max() <= 1.5
        assert (outline[:2] < cells[:2]).all()


@pytest.mark.parametrize("place", [{"box": [22, 9, 3, 3]}, {"at": [25, 12], "from": 36}])
def test_a_label_follows_one_glider_of_a_stream(place):
    label = {"colour": "red", "from": 28, "follow": True} | place
    options = VIEW | {"view": (0, 0, 50, 40), "start": 60, "step": 4, "frames": 6}
    for frame in la.animate("gosper-gun", labels=[label], **options).frames():
        expected = np.array([23.5, 10.5]) + (frame.generation - 28) / 4
        assert np.abs(middle(box_of(frame.rgb(), RED)) / 10 - expected).max() <= 0.1
        assert frame.cells[int(expected[1]) - 1 :, int(expected[0]) - 1 :][:3, :3].sum() == 5


def test_a_followed_ship_keeps_its_label_round_a_torus_and_loses_it_at_a_wall():
    board = np.zeros((10, 10), int)
    board[tuple(np.transpose(list(GLIDER))[::-1] + 1)] = 1
    label = {"at": [2, 2], "colour": "red", "follow": True}
    options = {"theme": "mono", "cell": 20, "step": 20, "frames": 4, "labels": [label]}
    dots = [box_of(frame.rgb(), RED) for frame in la.animate(board, edges="wrap", **options).frames()]
    assert [middle(dot).tolist() for dot in dots] == [[50, 50], [150, 150]] * 2
    dots = [box_of(frame.rgb(), RED) for frame in la.animate(board, edges="dead", **options).frames()]
    assert dots[0] is not None and dots[2] is None and dots[3] is None


def test_a_label_fades_within_its_generations():
    label = {"text": "Here", "at": [5, 5], "colour": "red", "from": 3, "to": 14}
    reds = [
        frame.rgb()[..., 0].sum() for frame in la.animate("b!", labels=[label], frames=18, **VIEW).frames()
    ]
    assert reds[:3] == reds[15:] == [0, 0, 0]
    assert 0 < reds[3] < reds[4] < reds[5] < reds[6] == reds[7]
    assert reds[3:15] == reds[3:15][::-1]


def tags(animation):
    """The x, y, width and height of each filled box that is wider than a dot."""
    root = ElementTree.fromstring(animation.to_bytes("svg"))
    boxes = [
        [float(one.get(key)) for key in ("x", "y", "width", "height")] for one in root.findall(".//{*}rect")
    ]
    return [box for box in boxes if box[2] > 10]


@pytest.mark.parametrize("seed", range(4))
def test_labels_keep_inside_the_frame_and_off_each_other(seed):
    draw = random.Random(seed)
    x, y = draw.choice([-10, 8, 27]), draw.choice([-10, 8, 27])
    labels = [
        {"text": "word " * draw.randint(1, 7), "at": [x + draw.randint(0, 2), y + n % 3]} for n in range(7)
    ]
    boxes = tags(la.animate("glider", labels=labels, frames=1, **VIEW))
    assert len(boxes) == 7
    assert all(0 <= x <= 400 - width and 0 <= y <= 400 - height for x, y, width, height in boxes)
    for a, b in combinations(boxes, 2):
        assert any(a[n] + a[n + 2] <= b[n] or b[n] + b[n + 2] <= a[n] for n in (0, 1))


def test_labels_as_json_on_the_command_line(cli):
    labels = [{"text": "It's $5", "box": [0, 0, 3, 3], "color": "red"}]
    assert cli(["render", "glider", "--labels", json.dumps(labels), "-o", "a.png"])[0] == 0
    assert np.array_equal(first("a.png", frames=1), first("glider", labels=labels, frames=1))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([{"text": "a"}], "label 1 needs one place"),
        ([{"at": [0, 0]}, {"txet": "a"}], "label 2: unknown key 'txet'"),
        ([{"at": [0]}], "at must be"),
        ([{"at": [0, 0], "colour": "blurple"}], "colour must be"),
        ([{"at": [0, 0], "text": "{gen}"}], "generation"),
        ([{"at": [0, 0], "from": 5, "to": 2}], "before from"),
        ([{"at": [0, 0]}] * 101, "at most 100"),
        ([{"box": [0, 0, 513, 3], "follow": True}], "at most 512"),
        ([{"box": [-9, -9, 30, 30], "follow": True}], "do not come again"),
    ],
)
def test_a_bad_label_is_refused(labels, message):
    with pytest.raises(la.LifeanimError, match=message):
        first("r-pentomino", frames=2, labels=labels)


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"labels": [{"at": [0, 0], "from": 50}]}, "never shows"),
        ({"labels": [{"at": [2**59, 0]}]}, "outside the view"),
        ({"counts": True, "cell": 4}, "12 pixels"),
        ({"smooth": True, "step": 2}, "below 1"),
        ({"title": "\u0416", "font": "cmr10"}, "that text is set in DejaVu Sans"),
    ],
)
def test_what_cannot_be_seen_gets_a_warning(options, warning, caplog):
    first("blinker", frames=2, **options)
    assert warning in caplog.text


@pytest.mark.parametrize(
    "make",
    [
        lambda font: la.card("Hello", font=font),
        lambda font: la.animate("block", title="Hello", font=font),
        lambda font: la.animate("block", caption="Hello", font=font),
        lambda font: la.animate("block", labels=[{"text": "Hello", "at": [0, 0]}], font=font),
        lambda font: la.panels(la.animate("block"), title="Hello", font=font),
    ],
)
def test_font_reaches_all_text(make):
    assert not np.array_equal(
        *(next(make(font).frames()).rgb() for font in ("DejaVu Sans", "DejaVu Sans Mono"))
    )


@pytest.mark.parametrize(
    "look", [{}, {"shape": "round"}, {"shape": "hex"}, {"cell": 2}, {"counts": True, "cell": 12}]
)
def test_smooth_is_exact_on_whole_generations_and_moves_between_them(look):
    options = {"source": "soup:12x12", "seed": 2, "theme": "aurora", "step": "1/4", "frames": 13} | look
    smooth, plain = ([one.rgb() for one in la.animate(smooth=on, **options).frames()] for on in (True, False))
    assert np.array_equal(smooth[::4], plain[::4])
    assert not any(map(np.array_equal, smooth[3::4], plain[3::4]))


def test_smooth_grows_births_and_shrinks_deaths():
    film = la.animate("bo$2bo$3o!", smooth=True, frames=9, **VIEW | {"view": (0, 0, 4, 4), "cell": 40})
    ink = np.array([frame.rgb()[..., 0].reshape(4, 40, 4, 40).mean(axis=(1, 3)) for frame in film.frames()])
    after = oracle.step(GLIDER)
    assert cells_of((np.diff(ink, axis=0) > 0).all(axis=0)) == after - GLIDER
    assert cells_of((np.diff(ink, axis=0) < 0).all(axis=0)) == GLIDER - after
    assert cells_of((ink == 255).all(axis=0)) == GLIDER & after


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_counts_are_the_oracles_and_coloured_by_fate(edges):
    grid = np.random.default_rng(1).random((6, 7)) < 0.4
    film = la.animate(grid, edges=edges, counts=True, cell=30, theme="mono", frames=1)
    cells, wrap = cells_of(grid), edges == "wrap"
    after, drawn = oracle.step(cells, board=(7, 6), wrap=wrap), next(film.frames()).rgb()
    numbers, inks = ElementTree.fromstring(film.to_bytes("svg")).findall(".//{*}text"), {}
    assert len(numbers) == 42
    for number in numbers:
        x, y = (int(float(number.get(side)) // 30) for side in "xy")
        around = [((x + dx) % 7, (y + dy) % 6) if wrap else (x + dx, y + dy) for dx, dy in oracle.AROUND]
        assert int(number.text) == sum(cell in cells for cell in around)
        inks.setdefault(((x, y) in cells, (x, y) in after), set()).add(number.get("fill"))
        if (x, y) in cells | after:
            assert (
                box_of(drawn[30 * y :, 30 * x :][8:22, 8:22], tuple(bytes.fromhex(number.get("fill")[1:])))
                is not None
            )
    assert [len(one) for one in inks.values()] == [1] * 4 and len(set.union(*inks.values())) == 4


def test_counts_refuses_a_rule_that_counts_nothing():
    with pytest.raises(la.LifeanimError, match="counts"):
        first("glider", rule="WireWorld", counts=True, frames=1)


def test_an_accent_is_drawn_the_same_however_it_is_encoded():
    assert np.array_equal(*(first("block", title=text, frames=1) for text in ("Caf\u00e9", "Cafe\u0301")))


def test_a_title_and_a_caption_lie_next_to_a_board_in_a_tall_frame():
    pixels = first(np.ones((4, 4)), title="T", caption="C", size=(200, 600), theme="mono", frames=1)
    rows = np.flatnonzero(pixels.any(axis=(1, 2)))
    assert rows[0] > 150 and rows[-1] < 450 and rows[-1] - rows[0] > 220


def test_a_title_takes_no_cells_away():
    titled = first("bo$2bo$3o!", title="Generation {generation}", frames=1, **VIEW)
    assert titled[:-400].any()
    assert live_cells(titled[-400:], 10, -10, -10) == GLIDER


@pytest.mark.parametrize("rule", ["W30", "B017/S1", "WireWorld"])
def test_counts_are_refused_where_they_would_not_explain_a_cells_fate(rule):
    with pytest.raises(la.LifeanimError, match="counts needs a rule that counts"):
        la.animate("glider", rule=rule, counts=True, frames=1).to_bytes("png")

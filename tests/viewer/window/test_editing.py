"""Changing the world in the window: drawing, stamps, the selection, the rule and the board."""

import subprocess
from itertools import pairwise
from pathlib import Path
from shutil import which

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, live_cells, normalised
from window_user import User

import lifeanim as la
from lifeanim.viewer.window import document
from lifeanim.viewer.window.controls import RIGHT


def moved(cells, across, down):
    return {(x + across, y + down) for x, y in cells}


def with_glider():
    """A glider whose box is from (19, 9) to (21, 11)."""
    user = User()
    user.paste("bo$2bo$3o!")
    user.drag((205, 105))
    user.keys("escape")
    return user


def test_an_empty_board_shows_its_first_cell():
    user = User(theme="mono")
    user.drag((799, 399))
    assert live_cells(user.screenshot()[user.screen.picture_box.y :][:400], 10) == {(79, 39)}


def test_a_cell_drawn_while_running_is_seen_before_it_dies():
    user = User(theme="mono")
    user.keys("enter")
    user.controls.press(1, (5, 5 + user.screen.picture_box.y))
    user.play(1)
    assert live_cells(user.picture(), 10) == {(0, 0)}
    user.play(1)
    assert user.cells() == set()


def test_a_fast_drag_leaves_no_gap_and_the_right_button_erases():
    user = User()
    user.drag((5, 5), (795, 215))
    line = sorted(user.cells())
    assert (line[0], line[-1], len(line)) == ((0, 0), (79, 21), 80)
    assert all(b[1] - a[1] in (0, 1) for a, b in pairwise(line))
    user.drag((5, 5), (795, 215), button=RIGHT)
    assert user.cells() == set()


def test_a_drag_off_the_board_draws_only_what_is_on_it():
    user = User()
    user.drag((25, 5), (-900, 5), None, (-900, 2000))
    assert user.cells() == {(0, 0), (1, 0), (2, 0)}


def test_home_returns_to_the_drawing():
    user = User()
    user.drag((5, 55), (95, 55))
    user.play(500)
    user.keys("home")
    assert (user.generation, user.cells()) == (0, {(x, 5) for x in range(10)})


@pytest.mark.parametrize("change", ["r", "n"])
def test_a_clear_or_a_soup_is_undone_and_redone(change):
    user = User("acorn", frames=100)
    user.play(70)
    before = user.cells()
    user.keys(change)
    after = user.cells()
    user.keys("ctrl+z")
    assert (user.generation, user.cells()) == (70, before)
    user.keys("ctrl+Z")
    assert (user.generation, user.cells()) == (0, after)
    assert after != before


def test_stepping_back_over_a_drawing_does_not_lose_it():
    user = User()
    user.keys("right")
    user.drag((5, 5))
    user.keys("left")
    assert user.cells() == set()
    user.keys("z")
    assert user.cells() == {(0, 0)}


def test_undo_holds_bounded_memory(monkeypatch):
    monkeypatch.setattr(document, "MOST_CELLS", 20)
    user = User(board="9x9")
    user.keys(*"n" * 10)
    assert len(user.session.undo_stack.before) <= 2


def test_a_new_soup_names_itself():
    user = User()
    user.keys("n")
    source, _, seed = user.notice.split()
    assert user.cells() == cells_of(la.load(source, seed=seed).to_array())


def test_a_stamp_lands_at_the_pointer_turned_and_mirrored():
    user = User()
    user.keys("p", "o", "m")
    user.drag((205, 105))
    assert user.cells() == moved(normalised({(y, x) for x, y in GLIDER}), 19, 9)
    user.keys("escape")
    user.drag((5, 5))
    assert len(user.cells()) == 6


def test_the_catalogue_is_searched_and_a_gun_is_offered_the_plane():
    user = User()
    user.keys("c", *"gosper gun")
    user.click("choice", number=0)
    user.drag((405, 205))
    assert normalised(user.cells()) == cells_of(la.load("gosper-gun").to_array())
    user.click("offer")
    user.go_to(3000)
    assert user.player.picture.main_value == 536


def test_a_stamp_too_large_for_the_board_is_refused_whole_and_offered_the_plane():
    user = User()
    user.keys("c", *"breeder", "enter")
    user.drag((405, 205))
    assert "does not fit" in user.notice and user.cells() == set()
    user.click("offer")
    user.drag((405, 205))
    assert len(user.cells()) == 4060


@pytest.mark.parametrize(
    "text",
    [
        "#N Glider\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n",
        ".O.\n..O\nOOO\n",
        "```\n.#.\n..#\n###\n```",
        "\ufeffbo$2bo$3o!",
        " glider\n",
        "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    ],
)
def test_any_text_that_is_a_pattern_can_be_pasted(text):
    user = User()
    user.paste(text)
    user.drag((205, 105))
    assert user.cells() == moved(GLIDER, 19, 9)


@pytest.mark.parametrize("text", ["", "-", "Dear all, see you on Monday.", "b!", "\0", "x" * 9999])
def test_other_text_is_refused_with_a_notice(text):
    user = User()
    user.paste(text)
    assert user.session.notices.current.is_error and not user.session.editor.stamp


def test_a_pasted_pattern_offers_its_own_rule():
    user = User()
    user.paste("x = 3, y = 1, rule = WireWorld\nBAC!")
    user.click("offer")
    user.drag((205, 105))
    user.keys("right")
    assert user.states() == {(19, 10): 3, (20, 10): 2, (21, 10): 1}


@pytest.mark.skipif(not which("bgolly"), reason="needs Golly")
@pytest.mark.parametrize("keys", [(), ("ctrl+a",)])
def test_golly_runs_what_is_copied(keys):
    user = with_glider()
    user.keys(*keys, "ctrl+c")
    Path("in.rle").write_text(user.toolkit.text)
    subprocess.run(["bgolly", "-q", "-q", "-m", "2", "-o", "out.rle", "in.rle"], check=True)
    assert normalised(cells_of(la.load("out.rle").to_array())) == normalised(oracle.run(GLIDER, 2))


def test_a_selection_is_moved_turned_cut_and_all_of_it_undone():
    user = with_glider()
    user.drag((5, 5))
    user.keys("v")
    user.drag((195, 95), (215, 115))
    seen = [user.cells()]
    for change in (
        lambda: user.drag((205, 105), (305, 155)),
        lambda: user.keys("left"),
        lambda: user.keys("o"),
        lambda: user.keys("ctrl+x"),
    ):
        change()
        seen.append(user.cells())
    turned = {(2 - y, x) for x, y in GLIDER}
    wanted = [
        moved(GLIDER, 19, 9),
        moved(GLIDER, 29, 14),
        moved(GLIDER, 28, 14),
        moved(turned, 28, 14),
        set(),
    ]
    assert seen == [cells | {(0, 0)} for cells in wanted]
    assert cells_of(la.load(user.toolkit.text).to_array()) == turned
    for cells in seen[-2::-1]:
        user.keys("ctrl+z")
        assert user.cells() == cells


def test_a_selection_is_not_pushed_off_the_board():
    user = with_glider()
    user.keys("ctrl+a")
    user.drag((205, 105), (5, 105))
    assert "off the board" in user.notice and user.cells() == moved(GLIDER, 19, 9)


def test_the_rule_is_typed_and_a_wrong_one_changes_nothing():
    user = User()
    user.drag((205, 105), (215, 105))
    user.keys("u", *"B9/Sx", "enter")
    assert user.session.notices.current.is_error
    user.keys("ctrl+u", *"B2/S", "enter", "right")
    assert user.cells() == {(20, 9), (21, 9), (20, 11), (21, 11)}
    user.keys("z", "right")
    assert user.cells() == set()


def test_counts_follow_what_is_drawn_and_labels_go():
    options = {"board": "20x10", "cell": 40, "counts": True, "frames": 1}
    user = User(np.zeros((10, 20), int), labels=[{"text": "Nothing", "at": [9, 2]}], **options)
    user.keys("t")
    user.drag((380, 220), (460, 220))
    (frame,) = la.animate(user.player.pattern(), theme=user.player.options.theme, **options).frames()
    assert np.array_equal(user.picture(), frame.rgb())
    user.keys("u", *"wireworld", "enter")
    assert "counts" in user.notice and user.player.world.rule.name == "B3/S23"


def test_a_state_is_picked_and_drawn_with():
    user = User()
    user.keys("u", *"wireworld", "enter", "w", "3", "enter")
    user.drag((5, 5), (25, 5))
    user.click("key", key="w")
    user.click("choice", number=0)
    user.drag((5, 5))
    user.keys("right")
    assert user.states() == {(0, 0): 2, (1, 0): 1, (2, 0): 3}
    user.keys("u", *"life", "enter")
    assert user.cells() == {(1, 0)} and "removed: 2" in user.notice


def test_a_rule_from_a_file_can_be_typed_pasted_into_and_saved():
    Path("rules").mkdir()
    Path("rules/Swap.rule").write_text(
        "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"
    )
    user = User(rules="rules")
    user.keys("u", *"Swap", "enter")
    user.paste("A.B!")
    user.drag((205, 105))
    user.keys("right", "s")
    assert user.states() == {(19, 10): 2, (21, 10): 1}
    assert la.load("lifeanim-1.rle").after(1).to_array()[10, 19:22].tolist() == [1, 0, 2]


def test_one_key_goes_to_the_plane_and_back_and_a_board_can_be_typed():
    user = with_glider()
    user.keys("b")
    assert user.player.world.topology.is_plane
    user.keys("b")
    assert (user.player.world.topology.board, user.cells()) == ((0, 0, 80, 40), moved(GLIDER, 19, 9))
    user.keys("B", *"60x30", "enter")
    assert (user.player.world.topology.board, user.cells()) == ((0, 0, 60, 30), moved(GLIDER, 9, 4))


@pytest.mark.parametrize("keys", [(), ("]", "]", "shift+down"), ("f",)])
def test_a_click_fills_the_hexagon_under_the_pointer(keys):
    user = User(board="20x12", cell=24, theme="mono", grid=False)
    user.keys("u", *"B2/S34H", "enter", *keys)
    for across, down in np.random.default_rng(1).integers((330, 150), (470, 250), (5, 2)).tolist():
        user.keys("r")
        user.drag((across, down))
        lit = user.picture()[..., 1] > 127
        assert lit[down - 2 : down + 3, across - 2 : across + 3].any()
        widths = lit.sum(axis=1)[lit.any(axis=1)]
        assert widths[0] < widths.max() / 2 > widths[-1]  # it comes to a point at the top and the bottom


@pytest.mark.parametrize("end", [(600, 60), (200, 340), (430, 30), (600, 330)])
def test_a_line_of_hexagons_has_no_gap(end):
    user = User(rule="B2/S34H", board="infinite")
    user.drag((400, 200), end)
    cells, touching = user.cells(), [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)]
    neighbours = sorted(sum((x + dx, y + dy) in cells for dx, dy in touching) for x, y in cells)
    assert neighbours == [1, 1] + [2] * (len(cells) - 2)

import numpy as np
import pytest

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Cells
from lifeanim.life.topology import Topology
from lifeanim.sources import load

L_SHAPE = load("o$o$2o!").moved(5, -7)
BOARD = load([[1, 1, 0], [0, 0, 0]])


@pytest.mark.parametrize("pattern", [L_SHAPE, BOARD, load("x=2,y=1,rule=/2/3\nAB!")])
def test_turns_and_flips_match_numpy(pattern):
    array = pattern.to_array()
    for quarters in range(-1, 5):
        assert np.array_equal(pattern.rotated(90 * quarters).to_array(), np.rot90(array, -quarters))
    assert np.array_equal(pattern.flipped().to_array(), np.fliplr(array))
    assert np.array_equal(pattern.flipped("vertical").to_array(), np.flipud(array))


def test_a_turned_pattern_keeps_its_corner_and_a_board_turns_with_it():
    assert L_SHAPE.rotated().bounds == (5, -7, 3, 2)
    assert BOARD.rotated().topology == Topology("T", 2, 3)
    tube = load("o$o$2o!", rule="Life:T0,7").moved(-50, 0)
    assert tube.rotated().topology.holds(tube.rotated().bounds)
    assert tube.rotated().rotated(-90) == tube


def test_moving_wraps_on_a_torus_and_is_refused_at_a_dead_edge():
    assert BOARD.moved(2, -1).to_array().tolist() == [[0, 0, 0], [1, 0, 1]]
    walled = load(BOARD, edges="dead")
    assert walled.moved(1, 1).to_array().tolist() == [[0, 0, 0], [0, 1, 1]]
    with pytest.raises(LifeanimError, match="off the board"):
        walled.moved(2, 0)


def test_combining_counts_shared_cells_once():
    both = load("2o!") | load("2o!").moved(1, 0) | load("o!").moved(0, 1)
    assert both == load("3o$o!")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: L_SHAPE | load("o!", rule="Seeds"), "B3/S23 and B2/S"),
        (lambda: L_SHAPE.rotated(45), "multiple of 90"),
        (lambda: L_SHAPE.flipped("x"), "horizontal"),
        (lambda: L_SHAPE.moved(0.5, 0), "whole numbers"),
        (lambda: L_SHAPE.moved(2**70, 0), "limit"),
        (lambda: load("o999999$999999bo!").to_array(), "limit"),
    ],
)
def test_what_cannot_be_done_is_an_error(action, cause):
    with pytest.raises(LifeanimError, match=cause):
        action()


def test_an_empty_pattern_goes_through_everything():
    empty = load("x=0,y=0\n!")
    assert empty.rotated().flipped().moved(1, 1) == empty
    assert empty.to_array().shape == (0, 0)


def test_equal_patterns_hash_alike_whether_list_or_quadtree():
    tree, listed = load("[M2]\n**$\n4 0 0 0 1"), load("2o!").moved(0, 1)
    assert len({tree, listed, load("[M2]\n**$\n4 0 0 0 1")}) == 1
    assert tree != listed.moved(1, 0)


def test_the_repr_is_one_short_line():
    assert repr(load("gosper-gun")) == "<Pattern 'gosper-gun': 36 cells in 36x9 at (0, 0), B3/S23>"
    assert repr(load([[0]])) == "<Pattern: 0 cells, B3/S23:T1,1>"


@pytest.mark.parametrize("order", [slice(None), [3, 0, 1, 2]])
def test_cells_are_sorted_and_the_last_mention_wins(order):
    xs, ys, states = np.array([[0, 0, 1], [0, 0, 2], [5, 0, 0], [1, 1, 1]])[order].T
    cells = Cells.of(xs, ys, states)
    assert (cells.xs.tolist(), cells.ys.tolist(), cells.states.tolist()) == ([0, 1], [0, 1], [2, 1])

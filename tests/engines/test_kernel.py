import numpy as np
import oracle
import pytest

from lifeanim import evolve, load
from lifeanim.errors import LifeanimError


def rows(text):
    return np.array([list(map(int, row)) for row in text.split()])


def living(board):
    return {(x, y) for y, x in np.argwhere(board).tolist()}


def test_a_worked_example():
    before = rows("01100000 10011000 01101111 11001001 10010011 10100010 00000100 10100001")
    after = rows("00100001 10001011 00100010 00001000 00110110 11000110 10000010 10100000")
    assert np.array_equal(evolve(before), after)


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 5), (2, 2), (5, 2), (3, 3), (17, 9), (65, 20)])
def test_agrees_with_the_oracle(width, height):
    for seed in range(5):
        board = np.random.default_rng(seed).random((height, width)) < 0.4
        assert living(evolve(board)) == oracle.step(living(board), board=(width, height))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, np.float32])
def test_gives_a_new_array_of_the_same_dtype(dtype):
    board = rows("00000 00000 01110 00000 00000").astype(dtype)
    untouched = board.copy()
    later = evolve(board)
    assert later.dtype == dtype
    assert np.array_equal(later, board.T)
    assert np.array_equal(board, untouched)


@pytest.mark.parametrize(
    "board",
    [None, "glider", [0, 1], [[]], [[0, 1], [1]], [["0"]], [[2]], [[-1]], [[0.5]], [[np.nan]], [[[0]]]],
)
def test_refuses_what_is_not_a_board(board):
    with pytest.raises(LifeanimError, match="A board must"):
        evolve(board)


def test_a_pattern_is_sent_to_its_own_method():
    with pytest.raises(LifeanimError, match=r"pattern\.after\(1\)"):
        evolve(load("glider"))

"""Films a baseline's boards as a user's own run: `python -m benchmarks.own_runs KIND COUNT PATH`."""

import sys

import numpy as np

import lifeanim as la
from benchmarks import baselines

if __name__ == "__main__":
    kind, count, path = sys.argv[1:]
    if kind == "floats":
        la.animate(baselines.float_boards(), theme="viridis", cell=2, frames=int(count)).save(path)
    else:
        boards = baselines.boards(int(count))
        la.animate(np.array(list(boards)) if kind == "array" else boards, cell=baselines.CELL).save(path)

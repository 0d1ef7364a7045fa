"""Films the standard job's boards as a user's own run: `python -m benchmarks.own_runs KIND COUNT PATH`."""

import sys

import numpy as np

import lifeanim as la
from benchmarks import baselines

if __name__ == "__main__":
    kind, count, path = sys.argv[1:]
    boards = baselines.boards(int(count))
    la.animate(np.array(list(boards)) if kind == "array" else boards, cell=baselines.CELL).save(path)

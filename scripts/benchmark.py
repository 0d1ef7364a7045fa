"""Times lifeanim beside its baselines, and prints a Markdown table. Run it on a quiet machine."""

import argparse
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

GROUPS = ("export", "drawing", "films", "window", "engines", "batch")


def main() -> None:
    """Print the rows of the groups that were asked for, or of all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=GROUPS, action="append", help="one group of rows; give it again for more"
    )
    parser.add_argument("--repeats", type=int, default=5, help="runs to take the median of")
    arguments = parser.parse_args()
    os.chdir(Path(__file__).parent)  # where the child processes find `benchmarks`
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # caches are meant to be warm
    print("| Job | Baseline | lifeanim | Baseline's | Ratio | Goal |\n|---|---|--:|--:|--:|---|")
    for group in arguments.only or GROUPS:
        with TemporaryDirectory() as folder:
            for row in import_module(f"benchmarks.{group}").rows(Path(folder), arguments.repeats):
                goal = f"{'at most ' * row.at_most}{row.goal:g}{'' if row.met else ', **missed**'}"
                print(
                    f"| {row.job} | {row.baseline} | {row.ours} | {row.theirs} | {row.ratio:.2f} | {goal} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

"""Renders a random soup for each of a range of seeds, with a table and a gallery."""

import argparse
import sys

import lifeanim as la


def main() -> int:
    """Render the seeds that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0..9", help="such as 0..99 or 1,5,9 (default: %(default)s)")
    parser.add_argument("--board", default="64x64", help="the soup's size in cells (default: %(default)s)")
    parser.add_argument("--out", default="renders", help="the output folder (default: %(default)s)")
    for name in ("formats", "density", "rule", "frames", "fps", "cell", "theme", "jobs"):
        parser.add_argument(f"--{name}", help="as in `lifeanim batch`")
    settings = vars(parser.parse_args())
    try:
        results = la.batch(f"soup:{settings.pop('board')}", **settings)
    except la.LifeanimError as error:
        sys.exit(str(error))
    for result in results:
        print(f"seed {result.seed}:", result.error or ", ".join(map(str, result.files)))
    return any(result.error for result in results)


if __name__ == "__main__":
    sys.exit(main())

"""Renders named patterns, files, folders or globs, with a table and a gallery."""

import argparse
import sys

import lifeanim as la

CLASSICS = ["glider", "pulsar", "gosper-gun", "copperhead", "r-pentomino"]


def main() -> int:
    """Render the patterns that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=CLASSICS, help="default: a few classics")
    parser.add_argument("--out", default="renders", help="the output folder (default: %(default)s)")
    for name in ("formats", "frames", "fps", "cell", "size", "theme", "jobs"):
        parser.add_argument(f"--{name}", help="as in `lifeanim batch`")
    settings = vars(parser.parse_args())
    try:
        results = la.batch(settings.pop("sources"), **settings)
    except la.LifeanimError as error:
        sys.exit(str(error))
    for result in results:
        print(f"{result.name}:", result.error or ", ".join(map(str, result.files)))
    return any(result.error for result in results)


if __name__ == "__main__":
    sys.exit(main())

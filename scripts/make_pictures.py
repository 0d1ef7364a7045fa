"""Makes the README's pictures, by running the command that it shows for each."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "docs/pictures")
    folder = parser.parse_args().out
    folder.mkdir(exist_ok=True)
    readme = (ROOT / "README.md").read_text("utf-8")
    for name in re.findall(r"\(docs/pictures/(.+?)\)", readme):
        command = re.findall(rf"lifeanim render [^`\n]* -o {re.escape(name)}", readme)[0]
        subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=folder, check=True)


if __name__ == "__main__":
    main()

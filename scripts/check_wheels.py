"""Check that `pip install .` would find a wheel of every dependency on macOS and Windows.

pip takes the newest release that is allowed, and builds it from source if it has no wheel. So the releases
that it picks here must be the ones that it picks when held to another system's wheels.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
# pip's tag: sys_platform, platform_machine, platform_release, and the oldest and newest Python.
SYSTEMS = {
    "macosx_13_0_x86_64": ("darwin", "x86_64", "22.6.0", ["3.11", "3.13"]),
    "macosx_13_0_arm64": ("darwin", "arm64", "22.6.0", ["3.11", "3.14"]),
    "macosx_15_0_arm64": ("darwin", "arm64", "24.6.0", ["3.11", "3.15"]),
    "win_amd64": ("win32", "AMD64", "11", ["3.11", "3.15"]),
}
LINUX_TAGS = ["manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"]


def requirements_on(system: str, machine: str, release: str) -> list[str]:
    """Return the dependencies that apply on a system. pip would read the markers for this one."""
    markers = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    declared = map(Requirement, tomllib.loads(PROJECT.read_text())["project"]["dependencies"])
    return [
        f"{one.name}{one.specifier}" for one in declared if not one.marker or one.marker.evaluate(markers)
    ]


def resolved(requirements: list[str], tags: list[str], python: str) -> set[str]:
    """Return the releases that pip picks among the wheels with these tags."""
    with tempfile.TemporaryDirectory() as target:
        command = [sys.executable, "-m", "pip", "install", "--dry-run", "--quiet", "--report=-"]
        command += ["--ignore-installed", "--only-binary=:all:", f"--target={target}"]
        command += [f"--python-version={python}", *(f"--platform={tag}" for tag in tags), *requirements]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {"{name} {version}".format(**one["metadata"]) for one in report["install"]}


def main() -> int:
    """Print what would be built from source on each system, and fail if there is any."""
    failed = False
    for tag, (system, machine, release, pythons) in SYSTEMS.items():
        requirements = requirements_on(system, machine, release)
        for python in pythons:
            missing = resolved(requirements, LINUX_TAGS, python) - resolved(requirements, [tag], python)
            print(f"{tag}, Python {python}: {'no wheel of ' + ', '.join(missing) if missing else 'wheels'}")
            failed |= bool(missing)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

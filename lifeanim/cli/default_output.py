"""Names the file that `render` writes when it is given no `-o`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePath

from lifeanim.export.atomic import write_failure
from lifeanim.sources import catalogue, is_soup

MOST_NAMED_SOURCES = 3
LONGEST_NAME = 50  # characters, which take at most 200 of the 255 bytes that file systems allow


@contextmanager
def default_output(sources: Sequence[str], suffix: str) -> Iterator[Path]:
    """Give NAME.gif, or else NAME-2.gif and so on: a new, empty file, which no other run can also take.

    It is removed again if it is still empty at the end.
    """
    name = "-".join(map(_name_of, sources)) if len(sources) <= MOST_NAMED_SOURCES else "panels"
    path = _create_next_free(name[:LONGEST_NAME], suffix)
    try:
        yield path
    finally:
        if path.is_file() and not path.stat().st_size:
            path.unlink()


def _name_of(source: str) -> str:
    """Return a name for a source's film, with nothing that a file system or a shell would mind."""
    if is_soup(source):
        name = "soup"
    elif re.search(r"[$!\n]", source) and not source.lower().startswith("text:"):
        name = ""  # the pattern itself
    elif entry := catalogue.find(source):
        name = entry.name
    else:  # a file, text:WORDS or FILE.py:NAME
        name = PurePath(source.rpartition(":")[2].removesuffix(".gz")).stem
    return re.sub(r"\W+", "-", name).strip("-") or "pattern"


def _create_next_free(name: str, suffix: str) -> Path:
    """Create the first file of this name and suffix that is not there yet."""
    for number in count(1):
        path = Path(name + f"-{number}" * (number > 1) + suffix)
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
        except (OSError, ValueError) as error:
            raise write_failure(path, error) from None
    return path

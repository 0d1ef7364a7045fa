"""Puts values, lists and jobs into the words that the reports and warnings use."""

from collections.abc import Sequence

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.tasks import Facts
from lifeanim.errors import printable

LONGEST_VALUE = 40  # characters of a caption or the like, in a heading


def shown(value: object) -> str:
    """Return a value as a person would write it: 0.3333, and not sixteen digits."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 job" and "2,000 jobs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], most: int = 5) -> str:
    """Return words as "a, b and c". A long list ends in "and 7 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(text: str) -> str:
    """Return text as one short line."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= LONGEST_VALUE else line[: LONGEST_VALUE - 1] + "\u2026"


def subject_of(jobs: Sequence[BatchJob]) -> str:
    """Return the sources of some jobs in a few words."""
    sources = dict.fromkeys(job.source for job in jobs)
    folders = {source.public.rpartition("/")[0] for source in sources}
    if len(sources) > 1 and len(folders) == 1 and all(folders) and all(source.path for source in sources):
        return shortened(folders.pop())
    return listed([shortened(source.public) for source in sources], most=3)


def heading(job: BatchJob) -> list[str]:
    """Return the phrases that tell a job from its neighbours: what was swept, or else its name or title."""
    job_set = job.job_set
    is_swept = bool(job.variant.swept or job_set.seeds(job.source))
    if job_set.template is not None and not is_swept:
        return [job_set.name(job.source, job.variant, job.seed)]
    swept = [_phrase(name, value) for name, value in job.swept.items()]
    return swept if swept and len(job_set.sources) == 1 and not job_set.is_row else [title(job), *swept]


def title(job: BatchJob) -> str:
    """Return what a job's pattern is called, with the characters that a file's name cannot hold."""
    source = job.source
    if not source.path:
        return source.stem if source.stem == "pattern" else source.label  # that is the stem of RLE text
    own = None if source.may_be_soup or source.model else job.facts.title
    return own if own and own != source.path.name else source.stem


def summary(facts: Facts) -> list[str]:
    """Return phrases that say how a job ends. They hold every number that the gallery sorts by."""
    if facts.numbers:
        last = [f"{name} {shown(x)}" for name, x in list(facts.numbers.items())[1:7:2] if x is not None]
        return [f"Generation {facts.numbers['generation']:,}", *map(shortened, last)]
    if facts.period is None or facts.settles_at is None:
        return ["No ending found"]
    if facts.kind == "empty":
        return [f"Dies out at generation {facts.settles_at:,}"]
    ending = f"{str(facts.kind).capitalize()}, period {facts.period:,}"
    cells = counted(facts.population or 0, "cell")
    if facts.settles_at:  # after a comma, the cells would read as more digits of the generation
        return [ending, f"settles at generation {facts.settles_at:,} with {cells}"]
    return [ending, "settled from the start", cells]


def _phrase(option: str, value: str | float) -> str:
    """Return an option with its value, unless the value already names it, as `no-grid` does."""
    names_itself = isinstance(value, str) and value.removeprefix("no-").rstrip("0123456789") == option
    text = shortened(shown(value))
    return text if names_itself else f"{option.replace('_', ' ')} {text}"

"""What runs on a Dask worker. Each of its threads has a worker process, as each core has on one machine."""

import multiprocessing
import threading
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from lifeanim.batches.running.worker_process import WorkerProcess
from lifeanim.batches.tasks import Outcome, Task
from lifeanim.errors import LifeanimError, reason_of
from lifeanim.version import __version__

LINGER_SECONDS = 30
_thread = threading.local()


class Shipment:
    """Tasks, and the content of the files that they read, by relative paths.

    It is a plain class, since Dask takes lists, tuples and dataclasses apart in search of its own tasks.
    """

    def __init__(self, tasks: list[Task], contents: dict[str, bytes], version: str) -> None:
        self.tasks, self.contents, self.version = tasks, contents, version


def relocated(tasks: list[Task]) -> tuple[list[Task], dict[str, str]]:
    """Return tasks that read copies of their files, and the original of each copy.

    A file keeps its name, and a module its place beside the model that imports it.
    """
    folders: dict[Path, int] = {}
    originals = {}

    def copy_of(name: str, path: str) -> str:
        within = PurePosixPath(name if name.endswith(".py") else Path(path).name)
        number = folders.setdefault(Path(path).parents[len(within.parts) - 1], len(folders))
        originals[copy := f"{number}/{within}"] = path
        return copy

    return [task.with_files(copy_of) for task in tasks], originals


def perform_remotely(shipment: Shipment) -> tuple[list[Outcome], dict[str, bytes]]:
    """Do a shipment's tasks in a scratch folder, and return their outcomes and the files that they wrote."""
    from distributed import get_worker

    if shipment.version != __version__:
        raise LifeanimError(f"A Dask worker has lifeanim {__version__}. Install {shipment.version} there.")
    if not hasattr(_thread, "process"):
        # Dask's workers are daemons, which may not have children lest they be orphaned. Ours end with it.
        multiprocessing.current_process().daemon = False
        _thread.process = WorkerProcess(threads=1, linger=LINGER_SECONDS)
    try:
        return _perform_in(Path(get_worker().local_directory), shipment)
    except OSError as error:  # the batch would take it for a lost connection
        reason = f"A Dask worker cannot use its scratch folder: {reason_of(error)}."
    except LifeanimError as error:
        reason = str(error)
    return [Outcome(error=reason)] * len(shipment.tasks), {}


def _perform_in(parent: Path, shipment: Shipment) -> tuple[list[Outcome], dict[str, bytes]]:
    """Do a shipment's tasks in a new folder under `parent`."""
    parent.mkdir(parents=True, exist_ok=True)  # a cleaner of temporary files may have removed it
    with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).absolute()
        for name, content in shipment.contents.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        (out := root / "out").mkdir()
        tasks = [task.with_files(lambda _, copy: str(root / copy)) for task in shipment.tasks]
        outcomes = _thread.process.run(tasks, out)
        written = [file for outcome in outcomes for file in outcome.digests or ()]
        return outcomes, {file: (out / file).read_bytes() for file in written}

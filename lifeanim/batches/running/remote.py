"""What runs on a Dask worker. Each of its threads has a worker process, as each core has on one machine."""

import multiprocessing
import threading
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from lifeanim.batches.running.worker_process import WorkerProcess
from lifeanim.batches.tasks import Outcome, Task
from lifeanim.errors import LifeanimError, reason_of
from lifeanim.version import __version__

IDLE_SECONDS = 30
_thread = threading.local()

Files = dict[str, bytes]  # by relative path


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


def perform_remotely(tasks: list[Task], inputs: Files, version: str) -> tuple[list[Outcome], Files]:
    """Do tasks in a scratch folder, and return their outcomes and the files that they wrote."""
    from distributed import get_worker

    if version != __version__:
        raise LifeanimError(f"A Dask worker has lifeanim {__version__}. Install {version} there.")
    if not hasattr(_thread, "process"):
        # Dask's workers are daemons, which may not have children lest they be orphaned. Ours end with it.
        multiprocessing.current_process().daemon = False
        _thread.process = WorkerProcess(threads=1, idle_timeout=IDLE_SECONDS)
    parent = Path(get_worker().local_directory).absolute()
    try:
        parent.mkdir(parents=True, exist_ok=True)  # a cleaner of temporary files may have removed it
        with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as scratch:
            for name, content in inputs.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(content)
            (out := Path(scratch, "out")).mkdir()
            tasks = [task.with_files(lambda _, copy: str(Path(scratch, copy))) for task in tasks]
            outcomes = _thread.process.run(tasks, out)
            return outcomes, {file: (out / file).read_bytes() for x in outcomes for file in x.digests or ()}
    except OSError as error:  # the batch would take it for a lost connection
        reason = f"A Dask worker cannot use its scratch folder: {reason_of(error)}."
    except LifeanimError as error:
        reason = str(error)
    return [Outcome(error=reason)] * len(tasks), {}

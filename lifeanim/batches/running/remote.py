"""What runs on a Dask worker. Each of its threads has a worker process, as each core has on one machine."""

import multiprocessing
import threading
from pathlib import Path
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
            (root / name).parent.mkdir()
            (root / name).write_bytes(content)
        (out := root / "out").mkdir()
        copies = {name: str(root / name) for name in shipment.contents}
        outcomes = _thread.process.run([task.relocated(copies) for task in shipment.tasks], out)
        written = [file for outcome in outcomes for file in outcome.digests or ()]
        return outcomes, {file: (out / file).read_bytes() for file in written}

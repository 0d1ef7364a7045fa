"""What runs on a Dask worker. Each of its threads has a process, as each core has on one machine."""

import multiprocessing
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from lifeanim.batches.running.worker_process import WorkerProcess
from lifeanim.batches.tasks import Outcome, Task
from lifeanim.errors import LifeanimError
from lifeanim.version import __version__

LINGER_SECONDS = 30
_thread = threading.local()


class Shipment:
    """A plain class, since Dask takes lists, tuples and dataclasses apart in search of its own tasks."""

    def __init__(self, tasks: list[Task], contents: dict[str, bytes], version: str) -> None:
        self.tasks, self.contents, self.version = tasks, contents, version


def perform_remotely(shipment: Shipment) -> tuple[list[Outcome], dict[str, bytes]]:
    from distributed import get_worker

    if shipment.version != __version__:
        raise LifeanimError(f"A Dask worker has lifeanim {__version__}. Install {shipment.version} there.")
    if not hasattr(_thread, "process"):
        # Dask's workers are daemons, which may not have children lest they be orphaned. A process cannot be.
        multiprocessing.current_process().daemon = False
        _thread.process = WorkerProcess(threads=1, linger=LINGER_SECONDS)
    with TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        folder = Path(scratch).absolute() / "out"
        folder.mkdir()
        paths = {source: folder.with_name(f"{n}.source") for n, source in enumerate(shipment.contents)}
        for source, path in paths.items():
            path.write_bytes(shipment.contents[source])
        tasks = [task._replace(path=paths.get(task.source)) for task in shipment.tasks]
        outcomes = _thread.process.run(tasks, folder)
        written = [file for outcome in outcomes for file in outcome.digests or ()]
        return outcomes, {file: (folder / file).read_bytes() for file in written}

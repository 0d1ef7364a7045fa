"""Runs tasks on Dask. Sources travel with the tasks and files with the outcomes, so no disk is shared."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lifeanim.batches.running.folder import OutputFolder
from lifeanim.batches.running.remote import perform_remotely, relocated
from lifeanim.batches.tasks import Outcome, Task
from lifeanim.errors import LifeanimError
from lifeanim.sources.parsing.checks import MAX_FILE_BYTES
from lifeanim.version import __version__

log = logging.getLogger("lifeanim")

CONNECT_SECONDS = 10
LEAST_IN_FLIGHT = 256  # enough for workers that join later


class ClusterWorkers:
    """The workers of a Dask cluster."""

    def __init__(self, address: str, count: int | None, folder: OutputFolder) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise LifeanimError("scheduler needs Dask. Install lifeanim with its `cluster` extra.") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise LifeanimError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._address, self._count, self._folder = address, count, folder

    def run(self, chunks: list[list[Task]]) -> Iterator[tuple[int, list[Outcome]]]:
        """Yield each chunk's number and outcomes, as it finishes. Dask redoes those of a lost worker."""
        from distributed import as_completed

        waiting = enumerate(chunks)
        numbers: dict[Any, int] = {}
        in_flight = as_completed(loop=self._client.loop)
        try:
            if not (threads := sum(self._client.nthreads().values())):
                log.warning("The scheduler at %s has no workers yet. Waiting for one.", self._address)
            # Finished files wait in the cluster's memory, so only so many chunks are out at a time.
            most = self._count or max(2 * threads, LEAST_IN_FLIGHT)
            while True:
                for number, chunk in islice(waiting, most - len(numbers)):
                    future = self._submit(chunk)
                    numbers[future] = number
                    in_flight.add(future)
                if not numbers:
                    return
                future = next(in_flight)
                number = numbers.pop(future)
                yield number, self._receive(future, chunks[number])
        except (OSError, CancelledError):
            raise LifeanimError(f"Lost the scheduler at {self._address}. Run again to resume.") from None

    def close(self) -> None:
        """Leave the cluster, which drops our tasks."""
        self._client.close()

    def _submit(self, chunk: list[Task]) -> Any:
        """Send a chunk, with the files that it reads."""
        tasks, copies = relocated(chunk)
        contents = {copy: _content(Path(path)) for copy, path in copies.items()}
        # Dask would take arguments that are lists or tuples apart, in search of its own tasks.
        return self._client.submit(partial(perform_remotely, tasks, contents, __version__), pure=False)

    def _receive(self, future: Any, chunk: list[Task]) -> list[Outcome]:
        """Return the outcomes of a finished chunk, and stage its files."""
        from distributed import KilledWorker

        try:
            outcomes, files = future.result()
        except KilledWorker:
            return [Outcome(error="Every Dask worker that took it died.")] * len(chunk)
        except (OSError, CancelledError, LifeanimError):
            raise
        except Exception as error:
            raise LifeanimError(
                f"The cluster cannot run jobs: {error} Install lifeanim {__version__} on its scheduler and "
                "on every worker."
            ) from None
        finally:
            future.release()
        try:
            self._folder.stage(files)
        except LifeanimError as error:
            return [Outcome(error=str(error))] * len(chunk)
        return list(outcomes)


def _content(path: Path) -> bytes:
    """Read a file, up to one byte past the limit, which is enough for the worker to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise LifeanimError(f"Cannot read {path} any more: {error.strerror}. Run again to resume.") from None

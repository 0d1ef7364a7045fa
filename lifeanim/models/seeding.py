"""Makes a seed hold for code that uses `random` or `numpy.random`, without disturbing other code."""

import pickle
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

_global_generators = threading.RLock()  # they belong to the whole process


class RandomStates:
    """One run's own states of the two global generators."""

    def __init__(self, seed: int | None) -> None:
        """Start as `random.seed(seed)` and `np.random.seed(seed)` would, or with no seed, as they are now."""
        self._states = _current()
        if seed is not None:
            words = seed if seed < 2**32 else divmod(seed, 2**32)
            self._states = random.Random(seed).getstate(), np.random.RandomState(words).get_state()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RandomStates) and pickle.dumps(self._states) == pickle.dumps(other._states)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Let the global generators go on from these states, and put theirs back afterwards."""
        with _global_generators:
            theirs = _current()
            _restore(self._states)
            try:
                yield
            finally:
                self._states = _current()
                _restore(theirs)


def _current() -> tuple[Any, Any]:
    """Return the states of the global generators."""
    return random.getstate(), np.random.get_state()


def _restore(states: tuple[Any, Any]) -> None:
    """Set the states of the global generators."""
    random.setstate(states[0])
    np.random.set_state(states[1])

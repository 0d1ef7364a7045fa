import pytest

from lifeanim.engines import loading


@pytest.fixture
def new_process(monkeypatch):
    """Make `auto` decide as it would before numba is loaded."""
    monkeypatch.setattr(loading, "_numba_is_loaded", lambda: False)
    monkeypatch.setattr(loading, "_numpy_work", 0)

import pytest

from lifeanim.engines import loading


@pytest.fixture
def new_process(monkeypatch):
    """Make `auto` decide as it would before numba is loaded."""
    monkeypatch.setattr(loading, "_is_imported", lambda module: False)
    monkeypatch.setattr(loading, "_is_compiled", lambda engine, moment: True)
    monkeypatch.setattr(loading, "_numpy_work", 0)

import pytest

from lifeanim.engines import auto


@pytest.fixture
def new_process(monkeypatch):
    """Make `auto` decide as it would before numba is loaded."""
    monkeypatch.setattr(auto, "_tiles_are_loaded", lambda: False)
    monkeypatch.setattr(auto.Auto, "padded_work", 0)

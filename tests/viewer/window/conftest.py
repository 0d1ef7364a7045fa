import pytest
from window_user import User


@pytest.fixture(autouse=True)
def close_windows(folder):
    """Stops each test's background work, and keeps whatever it saves in a folder of its own."""
    yield
    for user in User.everyone:
        user.session.close()
    User.everyone = ()

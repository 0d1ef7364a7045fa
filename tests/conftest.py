import os
import shutil
import signal

import pytest

from lifeanim.engines import loading

os.environ["MPLBACKEND"] = "Agg"
# A shell starts a background command with Ctrl-C ignored, and our child processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder, capsys):
    """Runs a command line in this process, and gives (status, stdout, stderr)."""
    import shlex

    from lifeanim.cli import run

    def command(line):
        status = run(shlex.split(line) if isinstance(line, str) else line)
        return (status, *capsys.readouterr())

    return command


@pytest.fixture
def new_process(monkeypatch):
    """Make `auto` decide as it would before numba is loaded."""
    monkeypatch.setattr(loading, "_is_imported", lambda module: False)
    monkeypatch.setattr(loading, "_is_compiled", lambda engine, moment: True)
    monkeypatch.setattr(loading, "_numpy_work", 0)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium."""
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    for flag in (
        "--headless",
        "--no-first-run",
        "--window-size=1280,900",
        *(f"--disable-{x}" for x in quiet),
    ):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where every system program is meant to be present, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("LIFEANIM_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report

import os

import pytest

os.environ["MPLBACKEND"] = "Agg"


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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where every system program is meant to be present, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("LIFEANIM_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report

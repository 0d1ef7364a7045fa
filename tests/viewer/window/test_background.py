"""Slow work runs beside the window, on a thread that is reused unless its job was abandoned."""

import gc
from threading import Event, current_thread

import pytest

from lifeanim.viewer.window.background import Cancelled, Waiter


def its_thread(job):
    return current_thread()


def test_jobs_share_a_thread_that_ends_with_the_waiter():
    waiter = Waiter()
    thread = waiter.run("first", its_thread)
    assert thread is not current_thread()
    assert waiter.run("second", its_thread) is thread
    del waiter
    gc.collect()
    thread.join(10)
    assert not thread.is_alive()


def test_a_cancelled_job_that_cannot_stop_does_not_hold_up_the_next():
    waiter, released = Waiter(), Event()
    stuck = waiter.run("first", its_thread)
    waiter.meanwhile = lambda: waiter.job.cancel()
    with pytest.raises(Cancelled):
        waiter.run("compiling", lambda job: released.wait(30))
    waiter.meanwhile = lambda: None
    assert waiter.run("next", its_thread) is not stuck
    released.set()

import threading

import pytest


@pytest.fixture
def ctrl_c_as_on_windows(monkeypatch):
    """Press Ctrl-C in the first wait that has a timeout below a second; others do not notice it.

    Returns an event that is set once it has been noticed.
    """
    noticed, caller, wait = threading.Event(), threading.current_thread(), threading.Condition.wait

    def interruptible(condition, timeout=None):
        is_brief = timeout is not None and 0 < timeout < 1
        if is_brief and threading.current_thread() is caller and not noticed.is_set():
            noticed.set()
            raise KeyboardInterrupt
        return wait(condition, timeout)

    monkeypatch.setattr(threading.Condition, "wait", interruptible)
    return noticed

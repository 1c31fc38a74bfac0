import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import texturist as tx
from texturist.core.threads import run_each, thread_count


def test_work_is_shared_and_its_errors_come_back():
    seen = {}
    with tx.threads(2):
        run_each(lambda item: seen.update({item: threading.get_ident()}), range(6))
        with pytest.raises(ZeroDivisionError):
            run_each(lambda item: 1 / item, [1, 0])
    assert sorted(seen) == list(range(6))
    assert len(set(seen.values())) == 2


def test_the_count_comes_from_the_block_before_the_environment(monkeypatch):
    monkeypatch.setenv("TEXTURIST_THREADS", "5")
    with tx.threads(3):
        assert thread_count() == 3
    assert thread_count() == 5
    monkeypatch.setenv("TEXTURIST_THREADS", "many")
    with pytest.raises(tx.TexturistError, match="TEXTURIST_THREADS"):
        thread_count()


def test_callers_may_use_threads_of_their_own(gravel):
    expected = tx.measure(gravel, "ps").values
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(tx.measure, [gravel] * 6):
            np.testing.assert_array_equal(found.values, expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_work_after_its_parent(gravel):
    expected = tx.measure(gravel, "ps").values
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(tx.measure, [gravel]).get(timeout=120)
    np.testing.assert_array_equal(found.values, expected)


def test_ctrl_c_does_not_wait_for_the_other_threads_shares():
    done = []

    def work(item):
        if item == 0:
            raise KeyboardInterrupt
        time.sleep(0.01)
        done.append(item)

    with tx.threads(2), pytest.raises(KeyboardInterrupt):
        run_each(work, range(400))
    assert len(done) < 100

import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from clustering.errors import OptionError
from clustering.threads import parallel_map, side_by_side, thread_count


def test_the_setting_limits_the_threads_and_order_is_kept(monkeypatch):
    monkeypatch.setenv("DIARIZE_THREADS", "1")
    numbers, threads = zip(*parallel_map(lambda number: (number, threading.get_ident()), range(50)), strict=True)
    assert numbers == tuple(range(50))
    assert len(set(threads)) == 1


@pytest.mark.parametrize("setting", ["0", "-1", "many"])
def test_a_bad_setting_is_named(monkeypatch, setting):
    monkeypatch.setenv("DIARIZE_THREADS", setting)
    with pytest.raises(OptionError, match="DIARIZE_THREADS"):
        thread_count()


@pytest.mark.parametrize(("cores", "jobs", "threads"), [(2, 1, 2), (2, 3, 1), (64, 1, 8), (64, 16, 4)])
def test_by_default_jobs_share_the_cores_up_to_a_bound(monkeypatch, cores, jobs, threads):
    monkeypatch.delenv("DIARIZE_THREADS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(cores), raising=False)
    assert thread_count(jobs) == threads


def test_a_job_with_one_core_starts_no_threads_and_keeps_blas_to_one():
    def job(_):
        helpers = set(parallel_map(lambda _: threading.get_ident(), range(3))) - {threading.get_ident()}
        return len(helpers), {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}

    assert np.dot([1], [1])  # BLAS is loaded
    assert list(side_by_side(job, range(3)))[1:] == [(0, {1})] * 2

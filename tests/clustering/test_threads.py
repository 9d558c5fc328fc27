import threading

import pytest

from clustering.errors import OptionError
from clustering.threads import parallel_map, thread_count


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

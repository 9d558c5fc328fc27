"""A real worker, with things going wrong around it. A child that is suspended stands for a long job."""

import re
import signal
from datetime import timedelta

import psutil
import pytest
from django.utils import timezone

from diarize_web.jobs.leases import any_worker_alive
from diarize_web.jobs.models import UNFINISHED, Preparation, State
from diarize_web.jobs.queue import MOST_CRASHES
from diarize_web.runs.lifecycle import cancel_run, start_run
from diarize_web.runs.models import Run
from tests.harness.installation import wait_for


def ended(job):
    return wait_for(type(job).objects.exclude(state__in=UNFINISHED).filter(id=job.id).first, f"{job} to end")


def idle_child(server):
    wait_for(lambda: not re.search(r"started on \S+\s*\Z", server.log), "the worker to fall idle")
    return wait_for(lambda: server.processes("compute"), "the worker's child")[0]


def has_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def stuck(server, upload):
    """A running preparation, and the child that has it."""
    child = idle_child(server)
    child.suspend()
    upload()
    return wait_for(Preparation.objects.filter(state=State.RUNNING).first, "the job to start"), child


def test_an_upload_is_prepared_and_diarized(server, upload):
    run = ended(upload().runs.get())
    assert (run.state, run.error, run.speaker_count, run.progress) == (State.FINISHED, "", 2, 1)
    assert run.recording.is_playable
    assert any_worker_alive()
    assert f"run {run.id}" in server.log


def test_cancelling_ends_the_computation_and_the_worker_goes_on(server, upload, owner):
    recording = ended(upload().runs.get()).recording
    child = idle_child(server)
    child.suspend()
    run, following = start_run(owner, recording, "hmm"), start_run(owner, recording, "edsc")
    wait_for(Run.objects.filter(id=run.id, state=State.RUNNING).exists, "the run to start")
    cancel_run(owner, run)
    assert (ended(following).state, ended(run).state, has_gone(child)) == (State.FINISHED, State.CANCELLED, True)


def test_a_job_outlives_its_killed_child(stuck):
    preparation, child = stuck
    child.kill()
    assert (ended(preparation).attempt, ended(Run.objects.get()).state) == (2, State.FINISHED)


def test_a_file_that_crashes_the_decoder_fails_alone_with_a_reason(server, stuck, upload):
    preparation, child = stuck
    Preparation.objects.update(interruptions=MOST_CRASHES - 1)
    innocent = upload()
    child.send_signal(signal.SIGSEGV)
    child.resume()
    run = ended(preparation.recording.runs.get())
    assert (run.state, "Segmentation fault" in run.error) == (State.FAILED, True)
    assert ended(innocent.runs.get()).state == State.FINISHED


def test_ctrl_c_stops_everything_and_the_job_carries_on_after_a_restart(server, stuck):
    preparation, _ = stuck
    processes = psutil.Process(server.process.pid).children(recursive=True)
    server.stop()
    gone = [has_gone(process) for process in processes]
    left = server.process.returncode, any_worker_alive(), Preparation.objects.get().state
    server.start()
    assert all(gone)
    assert left == (0, False, State.QUEUED)
    assert (ended(preparation).interruptions, ended(Run.objects.get()).state) == (0, State.FINISHED)


def test_a_dead_workers_job_does_not_wait_for_its_lease(server, stuck):
    preparation, child = stuck
    Preparation.objects.update(heartbeat_at=timezone.now() + timedelta(days=1))
    server.processes("worker")[0].kill()
    child.kill()
    assert ended(preparation).state == State.FINISHED


def test_nothing_outlives_a_killed_server(server):
    idle_child(server)
    processes = psutil.Process(server.process.pid).children(recursive=True)
    server.process.kill()
    server.process.wait()
    assert wait_for(lambda: all(map(has_gone, processes)), "every process to end")
    server.start()

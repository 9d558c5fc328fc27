from datetime import timedelta

from botocore.exceptions import EndpointConnectionError
from django.core.files.storage import default_storage
from django.utils import timezone

from diarize_web.jobs.leases import LEASE, any_worker_alive
from diarize_web.jobs.models import Preparation, State, Worker
from diarize_web.jobs.queue import MOST_INTERRUPTIONS, claim_next, jobs
from diarize_web.jobs.worker.housekeeper import check_on_workers
from diarize_web.jobs.worker.presence import Presence
from diarize_web.runs.lifecycle import cancel_run, retry_run, start_run
from diarize_web.runs.models import Run


def order_of_work():
    order = []
    while claim := claim_next("worker"):
        job = claim.rows().get()
        order.append((job.recording, getattr(job, "method", "prepare")))
        claim.finish()
    return order


def claimed_run(upload, worker="worker"):
    upload()
    Preparation.objects.update(state=State.FINISHED)
    return claim_next(worker)


def test_every_recording_gets_its_best_method_before_any_gets_the_others(upload):
    first, second = upload(methods=["mgsc", "hmm"]), upload(methods=["mgsc", "hmm"])
    assert sum(queued.count() for queued in jobs(state=State.QUEUED)) == 6
    best = [(first, "prepare"), (first, "hmm"), (second, "prepare"), (second, "hmm")]
    assert order_of_work() == [*best, (first, "mgsc"), (second, "mgsc")]


def test_a_colleague_does_not_wait_for_a_batch(upload, owner, reviewer):
    busy = upload()
    Run.objects.bulk_create(Run(recording=busy, created_by=owner, method="edsc") for _ in range(200))
    single = upload(user=reviewer)
    served = []
    for _ in range(4):
        claim = claim_next("worker")
        served.append(claim.rows().get().recording)
        claim.finish()
    assert served.count(single) == 2


def test_a_run_waits_while_its_recording_is_prepared(upload):
    upload()
    preparation = claim_next("one")
    assert claim_next("two") is None
    preparation.finish()
    assert claim_next("two").kind == "runs.Run"


def test_a_worker_that_was_given_up_on_cannot_overwrite_its_successor(upload):
    stale = claimed_run(upload)
    check_on_workers(Presence())
    assert not stale.is_withdrawn()
    Run.objects.update(heartbeat_at=timezone.now() - LEASE - timedelta(seconds=1))
    check_on_workers(Presence())
    successor = claim_next("another")
    assert stale.is_withdrawn()
    stale.fail("too late")
    assert not stale.finish(speaker_count=9)
    assert successor.finish(speaker_count=2)
    assert Run.objects.values_list("state", "error", "speaker_count").get() == (State.FINISHED, "", 2)


def test_a_cancelled_attempt_cannot_finish_even_after_a_retry(upload, owner):
    claim = claimed_run(upload)
    cancel_run(owner, Run.objects.get())
    assert not claim.finish()
    retry_run(owner, Run.objects.get())
    assert not claim.finish()
    assert claim_next("worker").finish()


def test_a_job_that_keeps_losing_its_worker_fails_and_the_next_goes_on(upload, owner):
    claim = claimed_run(upload)
    waiting = start_run(owner, Run.objects.get().recording, "hmm")
    for _ in range(MOST_INTERRUPTIONS):
        claim.interrupt("It keeps dying.")
        claim = claim_next("worker")
    assert claim.id == str(waiting.id)
    assert Run.objects.values_list("state", "error").get(method="edsc") == (State.FAILED, "It keeps dying.")


def test_a_worker_is_alive_while_it_announces_itself(db):
    presence = Presence()
    assert not any_worker_alive()
    presence.announce()
    assert any_worker_alive()
    Worker.objects.update(seen_at=timezone.now() - LEASE)
    assert not any_worker_alive()


def test_a_job_outwaits_the_storage_however_long_it_is_away(upload, run_jobs, monkeypatch):
    run, open_file = upload().runs.get(), default_storage.open
    outages = [EndpointConnectionError(endpoint_url="the storage")] * 20

    def open_when_back(name):
        if outages:
            raise outages.pop()
        return open_file(name)

    monkeypatch.setattr(default_storage, "open", open_when_back)
    monkeypatch.setattr("diarize_web.jobs.worker.compute.OUTAGE_SECONDS", 0)
    run_jobs()
    run.refresh_from_db()
    assert (outages, run.state) == ([], "finished")

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from diarize_web.review.models import BlindPass, Review, VoiceJob
from diarize_web.teams.models import User


def repeat(name):
    loader = MigrationExecutor(connection).loader
    loader.get_migration("review", name).operations[0].code(loader.project_state().apps, None)


def test_prints_of_an_unknown_network_are_taken_again(labelled, make_labelled):
    for recording, model in ((labelled, ""), (labelled, ""), (make_labelled(), "known")):
        recording.voice_prints.create(turns=[], vector=b"", model=model)
    repeat("0006_retake_prints")
    assert VoiceJob.objects.get(state="queued").recording == labelled


def test_stored_work_of_people_who_have_gone_comes_back_and_early_passes_are_fixed(ann, bob, caller, owner, labelled):
    caller(owner).post("{}/blind-passes", reviewer="bob")
    bob.save("B 1 3")
    bob.post("{}/blind-pass/finish")
    bob.post("{}/review/assign", assignee="ann")
    head = ann.save("Ann 1 3")
    User.objects.filter(username__in=["ann", "bob"]).update(is_active=False)  # with no signal, as it once was

    repeat("0003_settle_passes_and_assignments")
    review, blind_pass = Review.of(labelled), BlindPass.objects.get()
    assert (review.state, review.assignee, review.approver) == ("to_review", None, owner)
    assert (str(blind_pass.first_id), blind_pass.sealed, "finished first" in blind_pass.caveat) == (head, False, True)

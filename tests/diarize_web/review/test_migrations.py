from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from diarize_web.review.models import BlindPass, Review
from diarize_web.teams.models import User


def test_stored_work_of_people_who_have_gone_comes_back_and_early_passes_are_fixed(ann, bob, caller, owner, labelled):
    caller(owner).post("{}/blind-passes", reviewer="bob")
    bob.save("B 1 3")
    bob.post("{}/blind-pass/finish")
    bob.post("{}/review/assign", assignee="ann")
    head = ann.save("Ann 1 3")
    User.objects.filter(username__in=["ann", "bob"]).update(is_active=False)  # with no signal, as it once was

    loader, name = MigrationExecutor(connection).loader, ("review", "0003_settle_passes_and_assignments")
    loader.get_migration(*name).operations[0].code(loader.project_state(name).apps, None)
    review, blind_pass = Review.of(labelled), BlindPass.objects.get()
    assert (review.state, review.assignee, review.approver) == ("to_review", None, owner)
    assert (str(blind_pass.first_id), blind_pass.sealed, "finished first" in blind_pass.caveat) == (head, False, True)

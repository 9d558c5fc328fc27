from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from diarize_web.folding import fold_stored


def settle(apps: Any, _: Any) -> None:
    fold_stored(apps.get_model("review", "Person"), "name")
    passes, reviews = apps.get_model("review", "BlindPass").objects, apps.get_model("review", "Review").objects
    active = apps.get_model("teams", "Membership").objects.filter(user__is_active=True)

    def gone(field: str) -> Any:
        reviewing = active.filter(project=OuterRef("recording__project"), user=OuterRef(field)).exclude(role="viewer")
        return ~Exists(reviewing)

    # Work that was left with people who had stopped reviewing.
    for review in list(reviews.filter(gone("assignee")).exclude(assignee=None)):
        review.assignee, review.state = None, "to_review" if review.state == "in_review" else review.state
        review.save()
    for review in list(reviews.filter(gone("approver")).exclude(approver=None)):
        owners = active.filter(project=review.recording.project_id, role="owner")
        review.approver_id = owners.values_list("user", flat=True).first()
        review.save()
    for blind_pass in list(passes.filter(gone("reviewer"), state="open")):
        blind_pass.recording.hidden_from.remove(blind_pass.reviewer_id)
        passes.filter(id=blind_pass.id).update(state="cancelled")

    # Closed passes were in everyone's sight, and one that finished first was compared with whatever was the latest.
    for blind_pass in list(passes.all()):
        earlier = passes.filter(recording=blind_pass.recording_id, created_at__lt=blind_pass.created_at)
        if earlier.filter(reviewer=blind_pass.reviewer_id).exists():
            blind_pass.caveat = "Its reviewer could see the other labels after an earlier pass was cancelled."
        blind_pass.sealed = blind_pass.state == "open"
        if blind_pass.state == "finished" and blind_pass.first_id is None:
            blind_pass.caveat = "It finished first, and the other reviewer could see it."
            blind_pass.first_id = reviews.filter(pk=blind_pass.recording_id).values_list("head", flat=True).first()
            if blind_pass.first_id is None:
                blind_pass.first_reference = blind_pass.recording.references.first()
                blind_pass.sealed = blind_pass.first_reference is None
        blind_pass.save()


class Migration(migrations.Migration):
    dependencies = [("review", "0002_sealed_passes_and_print_models"), ("teams", "0002_folded_names_and_lock_changes")]

    operations = [migrations.RunPython(settle, migrations.RunPython.noop)]

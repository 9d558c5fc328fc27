from typing import Any

from django.db import migrations


def queue_jobs(apps: Any, _: Any) -> None:
    """Prints that do not say which network made them suggest no names, so they are taken again."""
    jobs, prints = apps.get_model("review", "VoiceJob"), apps.get_model("review", "VoicePrint")
    waiting = jobs.objects.filter(state__in=["queued", "running"]).values("recording")
    ids = set(prints.objects.filter(model="").exclude(recording__in=waiting).values_list("recording", flat=True))
    jobs.objects.bulk_create(jobs(recording_id=one, is_background=True) for one in ids)


class Migration(migrations.Migration):
    dependencies = [("review", "0005_delete_transcript")]

    operations = [migrations.RunPython(queue_jobs, migrations.RunPython.noop)]

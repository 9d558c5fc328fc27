from typing import Any

from django.db import migrations
from django.db.models import Count

from diarize_web.folding import fold_stored


def fill(apps: Any, _: Any) -> None:
    recordings, references = (apps.get_model("recordings", name) for name in ("Recording", "Reference"))
    fold_stored(recordings, "name")
    for recording in recordings.objects.annotate(files=Count("originals")).filter(files__gt=1):
        names = list(recording.originals.order_by("position").values_list("name", flat=True))
        if recording.simultaneous:
            recording.stored_parts = [[name, 0, recording.duration_ms] for name in names]
        else:
            recording.stored_parts = [[names[0], 0, None], *([name, None, None] for name in names[1:])]
        recording.save(update_fields=["stored_parts"])
    for reference in references.objects.select_related("recording").iterator(chunk_size=100):
        scope = scope_that_gave(reference.region, reference.turns, reference.recording.duration_ms)
        if scope != "auto":
            changes = {"scope": scope, "uem": reference.region} if scope == "uem" else {"scope": scope}
            references.objects.filter(id=reference.id).update(**changes)


def scope_that_gave(region: Any, turns: list[Any], duration_ms: int) -> str:
    first, last = min((turn[0] for turn in turns), default=0), max((turn[1] for turn in turns), default=duration_ms)
    margin = max(10_000, duration_ms // 10)
    covered = [first if first > margin else 0, last if duration_ms - last > margin else duration_ms]
    regions = {"auto": None if covered == [0, duration_ms] else [covered], "whole": None, "labelled": [[first, last]]}
    return next((scope for scope, given in regions.items() if given == region), "uem")


class Migration(migrations.Migration):
    dependencies = [("recordings", "0002_parts_and_scopes")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

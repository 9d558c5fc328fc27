import json
from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

# As they were when these runs were made. Every other option's default was null.
DEFAULTS = {"without_voice_network": False, "voiced_only": False, "shrinkage": 20, "gaussians": 5, "min_duration": 2.0}


def fill(apps: Any, _: Any) -> None:
    runs = apps.get_model("runs", "Run").objects
    preparations = {one.recording_id: one for one in apps.get_model("jobs", "Preparation").objects.all()}
    spellings: dict[tuple[Any, str], str] = {}
    for run in list(runs.defer("turns", "details").select_related("recording").order_by("created_at")):
        changed = {name: value for name, value in run.options.items() if value != DEFAULTS.get(name)}
        changes: dict[str, Any] = {"changed_options": json.dumps(changed, sort_keys=True)}
        if run.method == "imported":
            changes["name"] = spellings.setdefault((run.recording.project_id, run.name.casefold()), run.name)
        else:
            changes["channels"] = channels_of(run, preparations.get(run.recording_id))
        if run.on_reference_segments:
            newest = run.recording.references.order_by("-created_at").first()
            changes["reference_replaced"] = not run.segments or run.segments.turns != newest.turns
        if any(getattr(run, name) != value for name, value in changes.items()):
            runs.filter(id=run.id).update(**changes)
    found = Subquery(runs.filter(id=OuterRef("run")).order_by().values("speaker_count"))
    apps.get_model("runs", "Score").objects.update(found_speakers=Coalesce(found, 0))


def channels_of(run: Any, preparation: Any) -> str:
    """Choosing channels prepared the recording again, so a run that ended before that may have heard others."""
    chosen, available = run.recording.chosen_channels, len(run.recording.channel_names)
    if run.state == "finished" and available > 1 and preparation and preparation.attempt:
        prepared_again = preparation.attempt > 1 and run.finished_at < preparation.started_at
        if prepared_again or preparation.state == "queued":
            return "unrecorded"
    return "" if len(chosen) == available else ",".join(map(str, chosen))


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0003_configurations"),
        ("jobs", "0001_initial"),
        ("recordings", "0003_fill_parts_and_scopes"),
    ]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

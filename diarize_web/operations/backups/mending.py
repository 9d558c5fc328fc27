"""A backup's rows are of one moment, but its files are copied afterwards, and some may have gone by then."""

from collections.abc import Collection

from django.core.files.storage import default_storage
from django.utils import timezone

from diarize_web.jobs.models import Preparation, State
from diarize_web.recordings.models import Recording


def mend(missing: Collection[str]) -> set[str]:
    """Make each recording say truly what sound it has. Returns the files that will be made again."""
    gone = {name for name in missing if not default_storage.exists(name)}
    remade = set()
    for recording in Recording.objects.prefetch_related("originals") if gone else []:
        made = {str(recording.playback), str(recording.peaks)} - {""}
        if made and not made & gone:
            continue
        row = Recording.objects.filter(id=recording.id)
        row.update(playback="", peaks="")
        originals = {str(original.file) for original in recording.originals.all()}
        if originals and originals <= gone:
            recording.originals.all().delete()
            row.update(audio_deleted_at=timezone.now())
        elif made:
            Preparation.objects.filter(recording=recording).update(state=State.QUEUED, progress=0, finished_at=None)
            remade |= made
    return remade

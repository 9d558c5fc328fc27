"""What can be changed about a recording after its upload."""

from collections.abc import Sequence
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from clustering.audio.container import check_choice
from clustering.errors import AudioError
from diarize_web.recordings.access import require_audio
from diarize_web.recordings.models import Recording
from diarize_web.recordings.names import tidy_name
from diarize_web.refusals import Invalid
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Role, User


def rename_recording(user: User, recording: Recording, name: str) -> None:
    require_role(user, recording.project, Role.REVIEWER)
    if not name.strip():
        raise Invalid("Give it a name.")
    recording.name = tidy_name(name)
    recording.save(update_fields=["name", "folded_name"])


def choose_channels(user: User, recording: Recording, channels: Sequence[int]) -> None:
    """Use only these channels from now on, or all if none is given. The recording has to be prepared again."""
    require_role(user, recording.project, Role.REVIEWER)
    require_audio(recording)
    try:
        check_choice(channels, len(recording.channel_names))
    except AudioError as error:
        raise Invalid(str(error)) from error
    outdated = [str(file) for file in (recording.playback, recording.peaks) if file]
    recording.chosen_channels = sorted(set(channels))
    recording.playback = recording.peaks = ""
    recording.save(update_fields=["chosen_channels", "playback", "peaks"])
    for name in outdated:
        transaction.on_commit(partial(default_storage.delete, name), robust=True)

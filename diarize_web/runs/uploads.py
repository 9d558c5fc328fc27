"""From uploaded files to a recording with its runs queued: the one path for pages, the API and imports."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files import File

from clustering.errors import DiarizeError
from clustering.methods.registry import METHODS
from diarize_web.jobs.models import Preparation
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.recordings.intake import new_recording
from diarize_web.recordings.models import Recording
from diarize_web.recordings.references import add_reference
from diarize_web.refusals import Invalid, Refusal
from diarize_web.runs.lifecycle import OptionValues, checked_options
from diarize_web.runs.models import Run
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.projects import default_methods_of, known_methods


class ReferenceRefused(Invalid):
    """The recording was kept, and its runs were started."""

    def __init__(self, cause: Exception, recording: Recording) -> None:
        super().__init__(f"{cause} The recording was kept, without a reference.", recording=str(recording.id))
        self.recording = recording


def upload_recording(
    user: User,
    project: Project,
    files: Sequence[File],
    *,
    methods: Sequence[str] | None = None,
    options: Mapping[str, OptionValues] | None = None,
    speakers: int | None = None,
    on_reference_segments: bool = False,
    reference: File | None = None,
    reference_options: Mapping[str, Any] | None = None,
    **intake_options: Any,
) -> Recording:
    """`methods` are the project's defaults unless given, `options` are by method, and `speakers` is for them all.

    `reference_options` go to `add_reference`, and the rest to `new_recording`.
    """
    require_role(user, project, Role.REVIEWER)
    names = default_methods_of(project) if methods is None else known_methods(methods)
    options = options or {}
    known_methods(list(options))
    values = {name: checked_options(name, {"speakers": speakers, **options.get(name, {})}) for name in names}

    with new_recording(user, project, files, **intake_options) as recording:
        # A bad reference must not undo the upload, so it is refused only after the rest is stored.
        refusal = None
        if reference is not None:
            try:
                add_reference(user, recording, reference, **(reference_options or {}))
            except (Refusal, DiarizeError) as error:
                refusal = ReferenceRefused(error, recording)
        _queue_jobs(user, recording, values, on_reference_segments)
    if refusal:
        raise refusal
    return recording


def _queue_jobs(
    user: User, recording: Recording, options: Mapping[str, OptionValues], on_reference_segments: bool
) -> None:
    Preparation.objects.create(recording=recording, created_by=user)
    reference = recording.reference if on_reference_segments else None
    for position, (name, values) in enumerate(options.items()):
        segments = reference if METHODS[name].takes_segments else None
        Run.objects.create(
            recording=recording,
            created_by=user,
            method=name,
            options=values,
            segments=segments,
            on_reference_segments=segments is not None,
            is_background=position > 0,  # every recording gets its best labels before any gets the comparisons
        )
    wake_a_worker()

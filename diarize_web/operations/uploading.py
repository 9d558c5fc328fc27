"""From uploaded files to a recording with its labels, words and jobs: the one path for pages, the API and imports."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files import File

from clustering.errors import DiarizeError
from diarize_web.jobs.models import Preparation
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.recordings.intake import new_recording
from diarize_web.recordings.label_files import Files, UemRefused
from diarize_web.recordings.models import Recording
from diarize_web.recordings.references import add_reference
from diarize_web.refusals import Invalid, Refusal
from diarize_web.runs.choices import Choice, OptionValues, choices_of, default_methods_of, known_methods
from diarize_web.runs.lifecycle import new_run
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.transcripts import transcribing
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.transcribing import Hints

NO_HINTS = Hints()


class PartlyRefused(Invalid):
    """The recording was kept, and so was whatever else could be used."""

    def __init__(self, problems: Sequence[str], recording: Recording) -> None:
        super().__init__(" ".join(problems), recording=str(recording.id))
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
    with_reference_count: bool = False,
    reference: Files | None = None,
    reference_options: Mapping[str, Any] | None = None,
    transcript: Files | None = None,
    transcribe: bool = False,
    hints: Hints = NO_HINTS,
    encoding: str | None = None,
    **intake_options: Any,
) -> Recording:
    """`methods` are the project's defaults unless given, `options` are by method, and `speakers` is for them all.

    `encoding` is that of the reference and the transcript. `reference_options` go to `add_reference`, and the rest to
    `new_recording`.
    """
    require_role(user, project, Role.REVIEWER)
    names = default_methods_of(project) if methods is None else known_methods(methods)
    choices = choices_of(names, options or {}, speakers, on_reference_segments, with_reference_count)
    reference_options = {name: value for name, value in (reference_options or {}).items() if value}
    if not reference and (on_reference_segments or with_reference_count):
        raise Invalid("There is no reference to take segments or the number of speakers from. Send one with it.")
    if not reference and reference_options:
        raise Invalid(f"{next(iter(reference_options))} is for a reference, and none was sent.")
    if encoding and not (reference or transcript):
        raise Invalid("encoding is for a reference or a transcript, and none was sent.")
    if transcribe and transcript:
        raise Invalid("Send a transcript, or ask for one with transcribe=true, but not both.")
    if hints != NO_HINTS and not transcribe:
        raise Invalid("The language and the terms are for a transcription. Ask for one with transcribe=true.")

    with new_recording(user, project, files, **intake_options) as recording:
        # A bad reference must not undo the upload, so it is refused only after the rest is stored.
        problems = (
            _add_reference(user, recording, reference, {**reference_options, "encoding": encoding}) if reference else []
        )
        problems += _queue_jobs(user, recording, choices)
        problems += _add_transcript(user, recording, transcript, encoding) if transcript else []
        if transcribe:
            transcribing.transcribe(user, recording, hints)
    if problems:
        raise PartlyRefused(problems, recording)
    return recording


def _add_reference(user: User, recording: Recording, files: Files, options: Mapping[str, Any]) -> list[str]:
    try:
        add_reference(user, recording, files, **options)
    except UemRefused as error:
        problems = _add_reference(user, recording, files, {**options, "uem": None, "scope": None})
        return [str(error), *(problems or ["The recording and its reference were kept, without the UEM."])]
    except (Refusal, DiarizeError) as error:
        return [str(error), "The recording was kept, without a reference."]
    return []


def _add_transcript(user: User, recording: Recording, files: Files, encoding: str | None) -> list[str]:
    try:
        set_transcript(user, recording, files, encoding)
    except (Refusal, DiarizeError) as error:
        return [str(error), "The recording was kept, without a transcript."]
    return []


def _queue_jobs(user: User, recording: Recording, choices: Sequence[Choice]) -> list[str]:
    Preparation.objects.create(recording=recording, created_by=user)
    reference, problems = recording.reference, []
    for position, choice in enumerate(choices):
        try:
            run = new_run(user, recording, choice, reference)
        except Invalid as refusal:
            problems.append(f"{choice.method} was not started. {refusal}")
            continue
        run.is_background = position > 0  # every recording gets its best labels before any gets the comparisons
        run.save()
    wake_a_worker()
    return problems

"""Having recordings transcribed, and naming speakers from a transcript's file."""

from uuid import UUID

from ninja import Router, Schema, Status
from pydantic import Field

from diarize_web.api.base import ApiRequest, Body
from diarize_web.api.revisions import OnHead, RevisionOut
from diarize_web.recordings.access import get_recording, get_recordings
from diarize_web.review.labels import latest_labels
from diarize_web.review.revisions import revision_json
from diarize_web.teams.access import get_project
from diarize_web.transcripts import names, transcribing
from diarize_web.transcripts.reading import get_transcript
from diarize_web.transcripts.transcribing import Hints, transcription_json

router = Router(tags=["Transcripts"])


class HintsIn(Body):
    language: str | None = Field(None, description="A code such as `en`. Left out, it is found.")
    terms: list[str] = Field([], description="Names and terms, spelt as they should be.")


NO_HINTS = HintsIn(language=None, terms=[])


class ManyIn(HintsIn):
    recordings: list[UUID] | None = Field(None, max_length=10_000, description="Left out, all of the project's.")


class Download(Schema):
    bytes: int
    progress: float


class TranscriptionOut(Schema):
    state: str = Field(description="As a run's. It is `queued` again between slices.")
    progress: float
    download: Download | None = Field(description="Of the model, while a worker fetches it.")
    error: str | None
    model: str
    language: str | None
    terms: list[str]


class Queued(Schema):
    recordings: list[UUID]


class NamesOut(Schema):
    head: UUID | None = Field(description="The latest revision.")
    names: dict[str, str] = Field(description="For each speaker who has none, the name that the file gives them.")


class NamesIn(OnHead):
    names: list[str] | None = Field(None, description="Left out, all that are offered.")


@router.get("/recordings/{uuid:recording_id}/transcription", response=TranscriptionOut)
def show_transcription(request: ApiRequest, recording_id: UUID) -> dict:
    return transcription_json(transcribing.get_transcription(request.user, get_recording(request.user, recording_id)))


@router.post("/recordings/{uuid:recording_id}/transcription", response={201: TranscriptionOut})
def start_transcription(request: ApiRequest, recording_id: UUID, body: HintsIn = NO_HINTS) -> Status:
    """It replaces any earlier words when it is done, except in turns that people have corrected."""
    recording = get_recording(request.user, recording_id)
    hints = Hints.checked(body.language, body.terms)
    return Status(201, transcription_json(transcribing.transcribe(request.user, recording, hints)))


@router.post("/recordings/{uuid:recording_id}/transcription/cancel", response=TranscriptionOut)
def cancel_transcription(request: ApiRequest, recording_id: UUID) -> dict:
    recording = get_recording(request.user, recording_id)
    return transcription_json(transcribing.cancel_transcription(request.user, recording))


@router.post("/recordings/{uuid:recording_id}/transcription/retry", response=TranscriptionOut)
def retry_transcription(request: ApiRequest, recording_id: UUID) -> dict:
    """It goes on from where it stopped."""
    return transcription_json(transcribing.retry_transcription(request.user, get_recording(request.user, recording_id)))


@router.post("/projects/{uuid:project_id}/transcriptions", response={201: Queued})
def start_transcriptions(request: ApiRequest, project_id: UUID, body: ManyIn) -> Status:
    """Passes over recordings that have a transcript, or one under way, or no audio."""
    project = get_project(request.user, project_id)
    recordings = get_recordings(request.user, project, body.recordings)
    jobs = transcribing.transcribe_missing(request.user, project, recordings, Hints.checked(body.language, body.terms))
    return Status(201, {"recordings": [job.recording_id for job in jobs]})


@router.get("/recordings/{uuid:recording_id}/transcript/names", response=NamesOut)
def show_offered_names(request: ApiRequest, recording_id: UUID) -> dict:
    recording = get_recording(request.user, recording_id)
    transcript, labels = get_transcript(request.user, recording), latest_labels(recording)
    return {"head": labels.revision and labels.revision.id, "names": names.offered_names(transcript, labels)}


@router.post("/recordings/{uuid:recording_id}/transcript/names", response={201: RevisionOut})
def take_offered_names(request: ApiRequest, recording_id: UUID, body: NamesIn) -> Status:
    recording = get_recording(request.user, recording_id)
    return Status(201, revision_json(names.take_names(request.user, recording, body.base, body.names)))

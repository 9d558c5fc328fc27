"""Pairing label files with recordings before either is uploaded, as the upload page does."""

from ninja import Field, File, Router, Schema, UploadedFile

from diarize_web.api.base import ApiRequest, Body
from diarize_web.recordings.label_files import ids_in
from diarize_web.recordings.matching import Described, suggest
from diarize_web.transcripts.files import is_transcript

router = Router(tags=["References"])

MOST_NAMES = 20_000


class LabelFileAbout(Body):
    name: str
    ids: list[str] = Field(description="The file ids inside it.", max_length=MOST_NAMES)
    transcript: bool = Field(False, description="It holds words, and is to be taken for those.")


class Pairing(Body):
    recordings: list[str] = Field(description="The names of the media files.", max_length=MOST_NAMES)
    files: list[LabelFileAbout] = Field([], max_length=MOST_NAMES)
    joined: bool = Field(False, description="The media files are the parts or tracks of one recording.")


class Pair(Schema):
    reference: int | None = Field(description="Its place in `files`.")
    uem: int | None
    transcript: int | None


@router.post("/label-files/describe", response=LabelFileAbout)
def describe_label_file(request: ApiRequest, file: File[UploadedFile]) -> LabelFileAbout:
    """Nothing is stored."""
    return LabelFileAbout(name=file.name or "", ids=ids_in(file)[:MOST_NAMES], transcript=is_transcript(file))


@router.post("/label-files/match", response=list[Pair])
def match_label_files(request: ApiRequest, body: Pairing) -> list[dict[str, int | None]]:
    """For each recording, the label file, the UEM and the transcript that go by its name, or have its name as an id."""
    files = [Described(file.name, file.ids, file.transcript) for file in body.files]
    return [pair._asdict() for pair in suggest(body.recordings, files, body.joined)]

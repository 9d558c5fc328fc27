"""What pages show of transcribing: `{% load transcripts %}`."""

from typing import Any

from django import template

from clustering.transcription.languages import LANGUAGES
from diarize_web.jobs import speech_model
from diarize_web.recordings.models import Recording
from diarize_web.review.labels import latest_labels
from diarize_web.transcripts.models import CorrectionKind, Transcript
from diarize_web.transcripts.names import offered_names
from diarize_web.transcripts.transcribing import transcription_of

register = template.Library()


@register.simple_tag
def languages() -> list[tuple[str, str]]:
    return sorted(LANGUAGES.items(), key=lambda language: language[1])


@register.simple_tag
def model_download_bytes() -> int:
    return speech_model.bytes_to_come()


@register.simple_tag
def transcript_state(recording: Recording) -> dict[str, Any]:
    transcript = Transcript.objects.filter(recording=recording).defer("heard").first()
    state: dict[str, Any] = {"transcript": transcript, "job": transcription_of(recording)}
    if transcript:
        labels = latest_labels(recording)
        state["language"] = LANGUAGES.get(transcript.language)
        state["is_corrected"] = transcript.corrections.filter(kind=CorrectionKind.EDIT).exists()
        state["names"], state["head"] = offered_names(transcript, labels), labels.revision
    return state

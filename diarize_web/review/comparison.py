"""Any two sets of a recording's labels against each other, and a revision as the reference."""

from dataclasses import dataclass

from clustering.scoring import Comparison, compare
from clustering.timeline import Span
from diarize_web.recordings.access import get_recording, require_reviewer
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.references import set_reference
from diarize_web.review.labels import Labels, find_labels
from diarize_web.review.models import Revision
from diarize_web.teams.models import User


@dataclass(frozen=True)
class Compared:
    """`second` scored with `first` taken as the truth, inside `spans` if a reference covers only those."""

    first: Labels
    second: Labels
    spans: list[Span] | None
    result: Comparison

    @property
    def agreement(self) -> float | None:
        """Percent of the speaking time that both give to the same speaker. Unlike DER, it favours neither."""
        scores = self.result.scores
        both = 2 * scores.speech_ms - scores.missed_ms + scores.false_alarm_ms
        return 200 * (scores.speech_ms - scores.missed_ms - scores.confusion_ms) / both if both else None

    @property
    def same_start(self) -> bool:
        """Two revisions of one run agree wherever neither reviewer touched it."""
        first, second = self.first.revision, self.second.revision
        return bool(first and second and first.origin) and _start(first) == _start(second)

    @property
    def caveat(self) -> str | None:
        """If one side is a blind pass, why the two may have been made in sight of each other."""
        return _caveat(self.first, self.second) or _caveat(self.second, self.first)


def compare_labels(user: User, recording: Recording, first: str, second: str, collar: float = 0) -> Compared:
    get_recording(user, recording.id)
    return compare_sources(find_labels(user, recording, first), find_labels(user, recording, second), collar)


def compare_sources(one: Labels, other: Labels, collar: float = 0) -> Compared:
    spans = next((each.source.scored_spans for each in (one, other) if isinstance(each.source, Reference)), None)
    return Compared(one, other, spans, compare(one.diarization, other.diarization, uem=spans, collar=collar))


def make_reference(user: User, revision: Revision) -> Reference:
    require_reviewer(user, revision.recording)
    return set_reference(user, revision.recording, revision.diarization, revision.title)


def _caveat(labels: Labels, other: Labels) -> str | None:
    blind_pass = labels.revision and labels.revision.blind_pass
    if not blind_pass or blind_pass.sealed or not blind_pass.head:
        return None
    if blind_pass.caveat:
        return blind_pass.caveat
    is_seen = (other.revision and not other.revision.blind_pass_id) or isinstance(other.source, Reference)
    sides = (blind_pass.head, blind_pass.first, blind_pass.first_reference)
    if is_seen and other.source and other.source.created_at > max(side.created_at for side in sides if side):
        return "The other labels were saved after the pass could be seen."
    return None


def _start(revision: Revision | None) -> object:
    return revision and (revision.origin_run_id, revision.origin)

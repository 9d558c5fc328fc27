"""Recurring people: a name given once is suggested, from the voice, in a project's other recordings."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Count, Q, QuerySet

from diarize_web.jobs.models import UNFINISHED, State
from diarize_web.recordings.access import get_recordings, require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import NotFound
from diarize_web.review.labels import latest_labels, working_labels
from diarize_web.review.matching import match_voices
from diarize_web.review.models import Person, Review, Revision, VoiceJob, VoicePrint
from diarize_web.review.revisions import require_head, save_revision
from diarize_web.review.voices import learn_names, queue_prints
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User


@dataclass(frozen=True)
class Suggestion:
    speaker: str
    name: str
    similarity: float


@transaction.atomic
def remember_voices(user: User, project: Project, on: bool) -> None:
    """Turning it off deletes every person and print. Turning it on again retries what failed."""
    require_role(user, project, Role.OWNER)
    was_on = Project.objects.select_for_update(no_key=True).get(id=project.id).remembers_voices
    project.remembers_voices = on
    project.save(update_fields=["remembers_voices"])
    jobs = VoiceJob.objects.filter(recording__project=project)
    if not on:
        jobs.delete()
        VoicePrint.objects.filter(recording__project=project).delete()
        project.people.all().delete()
        return
    if not was_on:
        reviews = Review.objects.filter(recording__project=project).select_related("head__snapshot")
        learn_names(project, {name for one in reviews.iterator() if one.head for name in one.head.diarization.speakers})
    jobs.filter(state=State.FAILED).delete()
    queue_prints(user, project.recordings.filter(audio_deleted_at=None).exclude(id__in=jobs.values("recording")))


def overview(user: User, project: Project) -> dict[str, Any]:
    """The people who have a print, how many recordings still wait for theirs, and why the latest failure came."""
    heard = Count("voice_prints__recording", distinct=True, filter=Q(voice_prints__in=_prints(user, project)))
    jobs = VoiceJob.objects.filter(recording__in=get_recordings(user, project))
    failed = jobs.filter(state=State.FAILED).order_by("finished_at").last()
    return {
        "remembers_voices": project.remembers_voices,
        "people": project.people.annotate(recordings=heard).filter(recordings__gt=0).order_by("folded_name", "id"),
        "waiting": jobs.filter(state__in=UNFINISHED).count(),
        "error": failed.error if failed else "",
    }


def get_person(user: User, person_id: UUID) -> Person:
    person = Person.objects.filter(id=person_id, project__in=Project.objects.visible_to(user)).first()
    if person is None:
        raise NotFound("There is no such person.")
    return person


@transaction.atomic
def delete_person(user: User, person: Person) -> None:
    """Their prints go, and so do unnamed ones that sound like them. Labels keep the name."""
    require_role(user, person.project, Role.OWNER)
    prints = VoicePrint.objects.filter(recording__project=person.project).exclude(vector=b"").defer("turns")
    for model in set(prints.filter(person=person).values_list("model", flat=True)):
        theirs = [_vector(one) for one in prints.filter(person=person, model=model)]
        unnamed = prints.filter(person=None, model=model)
        alike = [one.id for one in unnamed if match_voices({"": _vector(one)}, {"": theirs})]
        VoicePrint.objects.filter(id__in=alike).delete()
    person.delete()


def suggestions(user: User, recording: Recording) -> list[Suggestion]:
    """For the unnamed speakers of the latest labels."""
    prints = _prints(user, recording.project).exclude(model="")
    here = {one.speaker: one for one in prints.filter(recording=recording).prefetch_related("declined")}
    if all(one.person_id for one in here.values()):
        return []
    known = defaultdict(list)
    comparable = prints.filter(model=next(iter(here.values())).model).exclude(recording=recording)
    for name, vector in comparable.exclude(person=None).values_list("person__name", "vector"):
        known[name].append(np.frombuffer(vector, "float32"))
    matches = match_voices({speaker: _vector(one) for speaker, one in here.items()}, known)
    in_use = latest_labels(recording).diarization.speakers if matches else []  # confirming one would merge two people
    return [
        Suggestion(speaker, name, round(similarity, 3))
        for speaker, (name, similarity) in sorted(matches.items())
        if here[speaker].person_id is None
        and name not in in_use
        and all(name != person.name for person in here[speaker].declined.all())
    ]


@transaction.atomic
def confirm_suggestion(user: User, recording: Recording, speaker: str, name: str, base: UUID | None) -> Revision:
    require_reviewer(user, recording)
    require_head(Review.locked(recording), base)
    _require_suggested(user, recording, speaker, name)
    labels = working_labels(user, recording)
    return save_revision(user, recording, labels.diarization.renamed({speaker: name}), base, started_from=labels.key)


def decline_suggestion(user: User, recording: Recording, speaker: str, name: str) -> None:
    require_reviewer(user, recording)
    _require_suggested(user, recording, speaker, name)
    for voice_print in recording.voice_prints.filter(speaker=speaker):
        voice_print.declined.add(recording.project.people.get(name=name))


def _require_suggested(user: User, recording: Recording, speaker: str, name: str) -> None:
    if not any((one.speaker, one.name) == (speaker, name) for one in suggestions(user, recording)):
        raise NotFound("There is no such suggestion any more.")


def _prints(user: User, project: Project) -> QuerySet[VoicePrint]:
    recordings = get_recordings(user, project)
    return VoicePrint.objects.filter(recording__in=recordings).exclude(vector=b"").defer("turns")


def _vector(voice_print: VoicePrint) -> np.ndarray:
    return np.frombuffer(voice_print.vector, "float32")

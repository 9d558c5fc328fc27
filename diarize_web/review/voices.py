"""Voice prints: taken by a worker, and kept with the right speaker and person as the labels are corrected."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from clustering.progress import Progress
from clustering.scoring import compare
from clustering.timeline import Diarization
from diarize_web.jobs.models import UNFINISHED, State
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.deletion import audio_deleted
from diarize_web.recordings.models import Recording
from diarize_web.recordings.turns import decode_turns
from diarize_web.review.labels import latest_labels
from diarize_web.review.models import Person, Review, Revision, VoiceJob, VoicePrint
from diarize_web.review.placeholders import is_placeholder
from diarize_web.runs.models import Run
from diarize_web.teams.models import Project, User

LEAST_PURITY = 0.7  # of a print's speech that must still be one speaker's
LEAST_COVERAGE = 0.5  # of a speaker's speech that their prints must come from
WORTH_A_JOB_MS = 2000  # of talk by a speaker who has no print
AFTER_FAILURE = timedelta(hours=1)


def learn_names(project: Project, speakers: set[str]) -> None:
    people = [Person(project=project, name=name) for name in speakers if not is_placeholder(name)]
    Person.objects.bulk_create(people, ignore_conflicts=True)


def follow_revision(revision: Revision) -> None:
    """Only a name that this revision brings makes a person, so someone who was deleted stays so."""
    recording = revision.recording
    if recording.project.remembers_voices:
        earlier = revision.parent.diarization.speakers if revision.parent else []
        learn_names(recording.project, set(revision.diarization.speakers) - set(earlier))
        _follow(recording, revision.author)


@receiver(audio_deleted)
def _forget_voices(recording: Recording, **_: Any) -> None:
    Review.locked(recording)
    recording.voice_prints.all().delete()


@receiver(job_finished, sender=Run)
def _follow_run(job: Run, **_: Any) -> None:
    if job.recording.project.remembers_voices:
        with transaction.atomic():
            Review.locked(job.recording)
            _follow(job.recording, job.created_by)


def queue_prints(user: User | None, recordings: Iterable[Recording]) -> None:
    VoiceJob.objects.bulk_create(VoiceJob(recording=one, created_by=user, is_background=True) for one in recordings)
    wake_a_worker()


def take_prints(job: VoiceJob, progress: Progress) -> dict[str, Any]:
    from clustering.networks.voice import load_voice  # here, so that web processes load no network
    from clustering.voiceprints import voiceprints
    from diarize_web.jobs.sound import audio_of

    labels = latest_labels(job.recording).diarization
    network = load_voice()
    vectors = voiceprints(audio_of(job.recording), labels, network)
    with transaction.atomic():
        # Meanwhile an owner may have turned this off or deleted the audio, and a reviewer changed the labels.
        project = Project.objects.select_for_update(no_key=True).get(id=job.recording.project_id)
        Review.locked(job.recording)
        recording = Recording.objects.select_for_update(no_key=True).get(id=job.recording_id)
        if not (project.remembers_voices and recording.has_audio):
            return {}
        declined = [(one.speaker, person) for one in recording.voice_prints.all() for person in one.declined.all()]
        recording.voice_prints.all().delete()
        for speaker in labels.speakers:
            turns = [[turn.start_ms, turn.end_ms, ""] for turn in labels if turn.speaker == speaker]
            vector = vectors[speaker].tobytes() if speaker in vectors else b""
            voice_print = recording.voice_prints.create(turns=turns, vector=vector, model=network.sha256)
            voice_print.declined.add(*(person for whose, person in declined if whose == speaker))
        _renew_prints(project, network.sha256, job.created_by)
        if not _attach_prints(recording) and latest_labels(recording).diarization != labels:
            queue_prints(job.created_by, [recording])
    return {}


def _renew_prints(project: Project, model: str, user: User | None) -> None:
    """Prints of another voice network cannot be compared with this one's, so they are taken again."""
    outdated = VoicePrint.objects.filter(recording__project=project).exclude(model=model).values("recording")
    tried = VoiceJob.objects.filter(recording__project=project, state__in=[*UNFINISHED, State.FAILED])
    if recordings := project.recordings.filter(id__in=outdated).exclude(id__in=tried.values("recording")):
        queue_prints(user, recordings)


def _follow(recording: Recording, user: User | None) -> None:
    if _attach_prints(recording) or not recording.has_audio:
        return
    jobs = VoiceJob.objects.filter(recording=recording)
    just_failed = Q(state=State.FAILED, finished_at__gt=timezone.now() - AFTER_FAILURE)
    if not jobs.filter(Q(state__in=UNFINISHED) | just_failed).exists():
        jobs.delete()
        queue_prints(user, [recording])


def _attach_prints(recording: Recording) -> bool:
    """Give each print to whoever now has its speech, and delete those that fit nobody. True if none is missing.

    Going by time and not by name makes renames, merges and swaps all one case, with no new work for the network.
    """
    labels = latest_labels(recording).diarization
    people = {person.name: person for person in recording.project.people.filter(name__in=labels.speakers)}
    talk_ms = {name: ms for name, ms in labels.talk_time_ms().items() if name in people or is_placeholder(name)}
    prints = {str(one.id): one for one in VoicePrint.objects.filter(recording=recording)}
    printed = Diarization(turn for key, one in prints.items() for turn in decode_turns(one.turns).renamed({"": key}))
    shared_ms, printed_ms = compare(printed, labels).confusion_matrix(), printed.talk_time_ms()

    covered_ms = dict.fromkeys(talk_ms, 0)
    for key, voice_print in prints.items():
        ms, speaker = max(((shared_ms[key, name], name) for name in talk_ms), default=(0, ""))
        if ms < LEAST_PURITY * printed_ms[key]:
            voice_print.delete()
            continue
        covered_ms[speaker] += ms
        VoicePrint.objects.filter(id=voice_print.id).update(speaker=speaker, person=people.get(speaker))
    return all(covered_ms[name] >= LEAST_COVERAGE * ms for name, ms in talk_ms.items() if ms >= WORTH_A_JOB_MS)

"""A project of the size that the pages are timed on. Its labels and words are random; its sound is the sample's."""

import json
import random
import tempfile
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import av
from django.core.files import File
from django.core.files.base import ContentFile
from django.test import Client

from clustering.methods.registry import METHODS
from clustering.scoring import compare
from clustering.timeline import Diarization, Turn
from diarize_web.jobs.models import Preparation, State
from diarize_web.recordings.intake import new_recording
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.preparation import prepare
from diarize_web.recordings.storage import store
from diarize_web.recordings.turns import encode_turns
from diarize_web.runs.models import Run, Score, stored_labels
from diarize_web.teams.accounts import create_account
from diarize_web.teams.models import User
from diarize_web.transcripts.files import set_transcript

RECORDINGS = 2000
SPEAKERS = 6
WORDS_A_TURN = 8
HOUR_MS = 3_600_000


def conversation(turns: int, duration_ms: int, chance: random.Random) -> Diarization:
    step = duration_ms // (turns + 1)
    starts = [index * step + chance.randrange(step // 2) for index in range(turns)]
    return Diarization(
        Turn(start, start + chance.randrange(step // 3, step), f"Person {chance.randrange(SPEAKERS)}")
        for start in starts
    )


def with_mistakes(truth: Diarization, chance: random.Random) -> Diarization:
    """Every boundary is a little off, and a tenth of the turns go to anyone."""
    speakers = truth.speakers
    return Diarization(
        Turn(
            max(0, turn.start_ms + chance.randint(-200, 200)),
            turn.end_ms + chance.randint(-200, 200),
            f"S{1 + speakers.index(turn.speaker if chance.random() < 0.9 else chance.choice(speakers))}",
            chance.random(),
        )
        for turn in truth
    )


def label(recordings: list[Recording], turns: int, chance: random.Random) -> None:
    """Give each the same reference and a scored run of every method."""
    truth = conversation(turns, recordings[0].duration_ms, chance)
    stored = encode_turns(truth)
    references = Reference.objects.bulk_create(
        Reference(recording=one, name="truth", turns=stored) for one in recordings
    )
    Preparation.objects.bulk_create(Preparation(recording=one, state=State.FINISHED) for one in recordings)
    for method in METHODS:
        found = with_mistakes(truth, chance)
        labels, sums = stored_labels(found), asdict(compare(truth, found).scores)
        runs = Run.objects.bulk_create(
            Run(recording=one, method=method, state=State.FINISHED, **labels) for one in recordings
        )
        Score.objects.bulk_create(
            Score(run=run, reference=reference, collar_ms=0, **sums)
            for run, reference in zip(runs, references, strict=True)
        )


def words_for(labels: Diarization, chance: random.Random) -> File:
    def word(turn: Turn, index: int) -> dict:
        start, end = (turn.start_ms + turn.duration_ms * edge // WORDS_A_TURN for edge in (index, index + 1))
        text = f"word{chance.randrange(5000)}"
        return {"word": text, "start": start / 1000, "end": end / 1000, "score": chance.betavariate(5, 1)}

    segments = [{"words": [word(turn, index) for index in range(WORDS_A_TURN)]} for turn in labels]
    return ContentFile(json.dumps({"language": "en", "segments": segments}).encode(), "words.json")


def stored_recording(user: User, path: Path) -> Recording:
    with path.open("rb") as file, new_recording(user, user.personal_project, [File(file, path.name)]) as recording:
        return recording


def repeat(sound: File, path: Path, seconds: float) -> None:
    """Without coding it again, which would take minutes."""
    with av.open(sound) as source, av.open(path, "w", options={"movflags": "faststart"}) as target:
        stream = target.add_stream_from_template(source.streams.audio[0])
        packets = [packet for packet in source.demux() if packet.size][:-1]
        step, time_base = packets[1].duration, packets[1].time_base
        for index in range(int(seconds / time_base / step)):
            packet = av.Packet(bytes(packets[index % len(packets)]))
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, time_base, index * step, index * step
            target.mux(packet)


def build() -> tuple[str, str, str, str]:
    """A session's key, and the ids of the project, of a four-hour meeting and of a one-hour meeting."""
    user, chance = create_account("benchmark", None), random.Random(0)
    project = user.personal_project
    sample = stored_recording(user, Path(str(files("diarize_web.recordings") / "sample/sample-meeting.ogg")))
    prepare(sample, lambda fraction: None)
    sample.refresh_from_db()
    peaks = sample.peaks.read()

    meetings = []
    for hours in (4, 1):
        with tempfile.TemporaryDirectory() as folder:
            sound, levels = Path(folder, f"{hours} hours.m4a"), Path(folder, "peaks")
            repeat(sample.playback.open(), sound, hours * 3600)
            levels.write_bytes(peaks * round(hours * HOUR_MS / sample.duration_ms))
            meeting = stored_recording(user, sound)
            with sound.open("rb") as playback, levels.open("rb") as waveform:
                meeting.playback = store(meeting.id, "playback.m4a", File(playback))
                meeting.peaks = store(meeting.id, "peaks", File(waveform))
        meeting.save()
        label([meeting], 1250 * hours, chance)
        set_transcript(user, meeting, words_for(meeting.references.get().diarization, chance))
        meetings.append(str(meeting.id))

    others = (Recording(project=project, name=f"Meeting {n}.wav", duration_ms=HOUR_MS // 6) for n in range(RECORDINGS))
    label(Recording.objects.bulk_create(others), 200, chance)
    client = Client()
    client.force_login(user)
    return client.session.session_key, str(project.id), meetings[0], meetings[1]

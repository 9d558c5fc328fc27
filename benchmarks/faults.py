"""Runs jobs on each stack while killing, freezing and restarting its parts, then checks that nothing was lost.

python -m benchmarks.faults [--short] [--stack embedded|services]
"""

import argparse
import itertools
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
import soundfile

import clustering
from clustering.errors import ModelError
from clustering.timeline import Diarization, Turn
from clustering.transcription.slices import SLICE_MS
from tests.harness.installation import SAMPLE_MEETING, Client, Installation, wait_for
from tests.harness.services import Redis, postgresql

JOBS = 40
METHOD = "hmm"  # slow enough to be caught at work, and needs no download
SPEECH_MODEL = "openai/whisper-tiny"
LEASE_SECONDS = 4

Turns = list[tuple[int, int, str]]


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def kill_children(server: Installation) -> None:
    kill(server.processes("compute"))


def kill_workers(server: Installation) -> None:
    kill(server.processes("worker"))


def kill_web(server: Installation) -> None:
    kill(server.processes("web"))


def kill_everything(server: Installation) -> None:
    serve = psutil.Process(server.process.pid)
    kill([serve, *serve.children(recursive=True)])
    server.process.wait()
    server.start()


def freeze_worker(server: Installation) -> None:
    """The one that took the latest job, with its child. Both wake to find that the job has gone to another."""
    pid = int(re.findall(r"started on \S+-(\d+)-\w+$", server.log, re.MULTILINE)[-1])
    workers = [worker for worker in server.processes("worker") if worker.pid == pid]
    frozen = [process for worker in workers for process in (worker, *worker.children())]
    for process in frozen:
        process.suspend()
    time.sleep(2 * LEASE_SECONDS)
    for process in frozen:
        process.resume()


def restart_redis(redis: Redis, server: Installation) -> None:
    redis.kill()
    time.sleep(LEASE_SECONDS)
    redis.start()


def flush_redis(redis: Redis, server: Installation) -> None:
    redis.flush()


def make_clips(folder: Path, count: int) -> dict[Path, Turns]:
    """Each is cut differently, so that one's labels cannot pass for another's. The library gives the right answers."""
    samples, rate = soundfile.read(SAMPLE_MEETING)
    clips = {}
    for number in range(count):
        path = folder / f"clip-{number}.wav"
        soundfile.write(path, samples[number * rate // 2 :], rate)
        clips[path] = [(turn.start_ms, turn.end_ms, turn.speaker) for turn in clustering.diarize(path, METHOD)]
    return clips


def persistently(call: Callable[[], Any]) -> Any:
    """As a script would: a dropped connection is tried again. An error reply is a failure of the test."""

    def attempt() -> Any:
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            return call()

    return wait_for(attempt, "the server to answer")


def keep_revising(client: Client, recording_id: str, stopping: threading.Event) -> dict[str, str]:
    """Each revision that the server accepted, with the speaker's name in it."""
    saved: dict[str, str] = {}
    base = None
    while not stopping.wait(0.3):
        speaker = f"Edit {len(saved)}"
        body = {"base": base, "key": speaker, "turns": [{"start": 0, "end": 1, "speaker": speaker}]}
        base = persistently(partial(client.post, f"/recordings/{recording_id}/revisions", body))["id"]
        saved[base] = speaker
    return saved


def keep_correcting(client: Client, recording_id: str, stopping: threading.Event) -> list[str]:
    """Adds a word at a time to a transcript. Returns those that the server accepted."""
    address = f"/recordings/{recording_id}/transcript"
    captions = {"file": ("words.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nFirst\n")}
    persistently(partial(client.call, "POST", address, files=captions)).raise_for_status()
    words = ["First"]
    while not stopping.wait(0.3):
        word, start = f"word{len(words)}", 1 + len(words) / 1000
        change = {"before": [], "after": [[start, start, word, None, False, [0, 1, "", "given"]]]}
        persistently(partial(client.post, f"{address}/corrections", {"key": word, "changes": [change]}))
        words.append(word)
    return words


def words_of(client: Client, recording_id: str) -> list[str]:
    paragraphs = client.get(f"/recordings/{recording_id}/transcript/words")["paragraphs"]
    return [word[2] for word in sorted((word for one in paragraphs for word in one["words"]), key=lambda word: word[0])]


def turns_of(labels: dict[str, Any]) -> Turns:
    return [(round(turn["start"] * 1000), round(turn["end"] * 1000), turn["speaker"]) for turn in labels["turns"]]


def find_problems(client: Client, clips: dict[Path, Turns], accepted: list[str], saved: dict[str, str]) -> list[str]:
    """An upload whose reply was lost may exist twice. Both must be right."""
    expected = {path.name: turns for path, turns in clips.items()}
    names = {each["id"]: each["name"] for each in client.get("/recordings?limit=200")["items"]}
    problems = [f"upload {recording_id} is gone" for recording_id in accepted if recording_id not in names]
    for recording_id, name in names.items():
        runs = client.ended_runs(recording_id)
        if [run["state"] for run in runs] != ["finished"]:
            problems.append(f"{name} ended with {[(run['state'], run['error']) for run in runs]}")
        elif turns_of(client.get(f"/runs/{runs[0]['id']}/labels.json")) != expected[name]:
            problems.append(f"{name} has the wrong labels")
        elif not client.call("GET", f"/recordings/{recording_id}/audio").ok:
            problems.append(f"{name} cannot be played")
    for revision_id, speaker in saved.items():
        reply = client.call("GET", f"/revisions/{revision_id}/labels.json")
        if not reply.ok or turns_of(reply.json()) != [(0, 1000, speaker)]:
            problems.append(f"revision {revision_id} is lost")
    return problems


def survive(server: Installation, faults: dict[str, Callable], clips: dict[Path, Turns], rounds: int) -> list[str]:
    """Each round uploads its share of the clips, and has a fault strike once a run is under way."""
    client = server.client("tester")
    first, *others = clips

    def upload(path: Path) -> str:
        return persistently(lambda: client.upload(path, methods=METHOD))

    def runs_started() -> int:
        return len(re.findall(r"run \S+ \(attempt 1\) started", server.log))

    stopping = threading.Event()
    with ThreadPoolExecutor(1) as uploader, ThreadPoolExecutor(2) as reviser:
        uploads = [uploader.submit(upload, first)]
        revisions = reviser.submit(keep_revising, client, uploads[0].result(), stopping)
        corrections = reviser.submit(keep_correcting, client, uploads[0].result(), stopping)
        try:
            for index, name in zip(range(rounds), itertools.cycle(faults)):
                earlier = len(uploads)
                uploads += [uploader.submit(upload, path) for path in others[index::rounds]]
                wait_for(lambda earlier=earlier: runs_started() > earlier, "a run to start", every=0.05)
                print(f"  {name}", flush=True)
                faults[name](server)
        finally:
            stopping.set()
    accepted, saved = [each.result() for each in uploads], revisions.result()
    problems = find_problems(client, clips, accepted, saved)
    if words_of(client, accepted[0]) != corrections.result():
        problems.append("a correction of the words was lost, or made twice")
    taken_back = server.log.count("is back in the queue")
    print(f"  {len(accepted)} uploads, {len(saved)} revisions, {taken_back} jobs taken back, {len(problems)} problems")
    return problems


def make_long_meeting(folder: Path) -> tuple[Path, Diarization, list[str]]:
    """Three turns, so far apart that each is a slice of its own. The library gives the right words."""
    samples, rate = soundfile.read(SAMPLE_MEETING)
    sound, turns = np.zeros((3 * SLICE_MS + 10_000) * rate // 1000), []
    for number, turn in enumerate(clustering.read_labels(SAMPLE_MEETING.with_suffix(".rttm")).turns[:3]):
        start_ms = number * 3 * SLICE_MS // 2
        said = samples[turn.start_ms * rate // 1000 : turn.end_ms * rate // 1000, 0]
        sound[start_ms * rate // 1000 :][: len(said)] = said
        turns.append(Turn(start_ms, start_ms + turn.duration_ms, turn.speaker))
    soundfile.write(path := folder / "long.flac", sound, rate)
    labels = Diarization(turns)
    return path, labels, [word.text for word in clustering.transcribe(path, labels, model=SPEECH_MODEL).words]


def survive_transcribing(
    server: Installation, faults: dict[str, Callable], path: Path, labels: Diarization, expected: list[str]
) -> list[str]:
    """Each fault strikes a transcription of its own, once the first words are there."""
    client = server.client("transcriber")
    recording_id = client.upload(path, methods="none")
    address = f"/recordings/{recording_id}"
    turns = [{"start": one.start_ms / 1000, "end": one.end_ms / 1000, "speaker": one.speaker} for one in labels]
    client.post(f"{address}/revisions", {"base": None, "turns": turns})

    def state() -> str:
        return persistently(partial(client.get, address))["transcription"]

    problems = []
    for name, fault in faults.items():
        client.post(f"{address}/transcription", {})
        wait_for(lambda: client.get(address)["words"], "the first words", every=0.05)
        print(f"  {name}, while a transcription is {state()}", flush=True)
        fault(server)
        wait_for(lambda: state() not in ("queued", "running"), "the transcription to end")
        if (words := words_of(client, recording_id)) != expected or state() != "finished":
            problems.append(f"after {name}, the transcription is {state()}, with {words} for {expected}")
        client.call("DELETE", f"{address}/transcript").raise_for_status()
    wait_for(lambda: not any(server.data.glob("slices/*")), "the decoded sound to be deleted")
    print(f"  {len(faults)} transcriptions, {len(problems)} problems")
    return problems


def try_stack(name: str, folder: Path, clips: dict[Path, Turns], passes: int, long_meeting: tuple | None) -> bool:
    print(f"{name}:", flush=True)
    faults: dict[str, Callable] = {
        fault.__name__: fault for fault in (kill_children, kill_web, freeze_worker, kill_workers, kill_everything)
    }
    environment = {"DIARIZE_JOB_LEASE_SECONDS": str(LEASE_SECONDS), "DIARIZE_SPEECH_MODEL": SPEECH_MODEL}
    with ExitStack() as stack:
        if name == "services":
            redis = stack.enter_context(Redis())
            environment |= {"DATABASE_URL": stack.enter_context(postgresql()), "REDIS_URL": redis.url}
            faults |= {fault.__name__: partial(fault, redis) for fault in (restart_redis, flush_redis)}
        server = stack.enter_context(Installation(folder / name, "--workers=2", **environment))
        try:
            problems = survive(server, faults, clips, passes * len(faults))
            if long_meeting:
                problems += survive_transcribing(server, faults, *long_meeting)
        except (TimeoutError, requests.RequestException) as error:
            problems = [str(error)]
        if problems:
            print(server.log, *problems, sep="\n")
    return not problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--short", action="store_true", help=f"each fault once and 10 jobs, not twice and {JOBS}")
    parser.add_argument("--stack", choices=["embedded", "services"], help="services is PostgreSQL and Redis")
    arguments = parser.parse_args()
    jobs, passes = (10, 1) if arguments.short else (JOBS, 2)
    with tempfile.TemporaryDirectory() as folder:
        clips = make_clips(Path(folder), jobs)
        try:
            long_meeting = make_long_meeting(Path(folder))
        except ModelError as error:
            long_meeting = None
            print(f"Transcriptions are skipped. {error}")
        stacks = [arguments.stack] if arguments.stack else ["embedded", "services"]
        passed = [try_stack(stack, Path(folder), clips, passes, long_meeting) for stack in stacks]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()

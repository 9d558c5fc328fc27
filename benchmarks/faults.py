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

import psutil
import requests
import soundfile

import clustering
from tests.harness.installation import SAMPLE_MEETING, Client, Installation, wait_for
from tests.harness.services import Redis, postgresql

JOBS = 40
METHOD = "hmm"  # slow enough to be caught at work, and needs no download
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
    with ThreadPoolExecutor(1) as uploader, ThreadPoolExecutor(1) as reviser:
        uploads = [uploader.submit(upload, first)]
        revisions = reviser.submit(keep_revising, client, uploads[0].result(), stopping)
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
    taken_back = server.log.count("is back in the queue")
    print(f"  {len(accepted)} uploads, {len(saved)} revisions, {taken_back} jobs taken back, {len(problems)} problems")
    return problems


def try_stack(name: str, folder: Path, clips: dict[Path, Turns], passes: int) -> bool:
    print(f"{name}:", flush=True)
    faults: dict[str, Callable] = {
        fault.__name__: fault for fault in (kill_children, kill_web, freeze_worker, kill_workers, kill_everything)
    }
    environment = {"DIARIZE_JOB_LEASE_SECONDS": str(LEASE_SECONDS)}
    with ExitStack() as stack:
        if name == "services":
            redis = stack.enter_context(Redis())
            environment |= {"DATABASE_URL": stack.enter_context(postgresql()), "REDIS_URL": redis.url}
            faults |= {fault.__name__: partial(fault, redis) for fault in (restart_redis, flush_redis)}
        server = stack.enter_context(Installation(folder / name, "--workers=2", **environment))
        try:
            problems = survive(server, faults, clips, passes * len(faults))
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
        stacks = [arguments.stack] if arguments.stack else ["embedded", "services"]
        passed = [try_stack(stack, Path(folder), clips, passes) for stack in stacks]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()

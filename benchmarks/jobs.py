"""What the job system adds to a run, and what a second worker gains.

    python -m benchmarks.jobs MEETING [--method NAME]

MEETING is about five minutes long. Nothing else should be running on the machine.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import DIARIZE, cost_of, print_table
from clustering.methods.registry import DEFAULT_METHOD, METHODS
from tests.harness.installation import Client, Installation, wait_for

REPEATS = 5
BATCH = 12
IDLE_SECONDS = 5  # for a worker to finish starting


def bare_seconds(meeting: Path, method: str, out: Path) -> float:
    return cost_of(DIARIZE, "run", meeting, "--method", method, "--out", out).seconds


def first_timeline_seconds(client: Client, meeting: Path, method: str) -> float:
    """From sending the file over loopback until its labels can be fetched, with the lesser methods queued too."""
    names = list(METHODS)
    time.sleep(IDLE_SECONDS)
    started = time.perf_counter()
    recording_id = client.upload(meeting, methods=",".join(names[names.index(method) :]))
    wait_for(lambda: client.call("GET", f"/recordings/{recording_id}/labels.json").ok, "the first labels")
    seconds = time.perf_counter() - started
    require_finished(client, recording_id, method)
    return seconds


def require_finished(client: Client, recording_id: str, method: str) -> None:
    for run in client.ended_runs(recording_id):
        if run["method"] == method and run["state"] != "finished":
            sys.exit(f"{method} did not finish: {run['error']}")


def meetings_a_minute(meeting: Path, method: str, data: Path, workers: int) -> float:
    """The batch is uploaded while the workers are stopped, so that only their work is timed."""
    with Installation(data, f"--workers={workers}", DIARIZE_THREADS="1") as server:
        client = server.client("benchmark")
        for recording_id in [client.upload(meeting, methods=method) for _ in range(2 * workers)]:
            require_finished(client, recording_id, method)  # warms every worker up
        for worker in server.processes("worker"):
            worker.suspend()
        batch = [client.upload(meeting, methods=method) for _ in range(BATCH)]
        started = time.perf_counter()
        for worker in server.processes("worker"):
            worker.resume()
        for recording_id in batch:
            require_finished(client, recording_id, method)
        return 60 * BATCH / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("meeting", type=Path)
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
    arguments = parser.parse_args()
    meeting, method = arguments.meeting, arguments.method
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bare_seconds(meeting, method, folder / "warm-up")  # downloads the networks and compiles
        bare = statistics.median(bare_seconds(meeting, method, folder / str(repeat)) for repeat in range(REPEATS))
        with Installation(folder / "idle") as server:
            client = server.client("benchmark")
            served = [first_timeline_seconds(client, meeting, method) for _ in range(REPEATS)]
        one, two = (meetings_a_minute(meeting, method, folder / f"workers-{count}", count) for count in (1, 2))
    rows = {
        f"`diarize run`, median of {REPEATS}": f"{bare:.1f} s",
        f"Upload to first timeline, median of {REPEATS}": f"{statistics.median(served):.1f} s",
        "Upload to first timeline, first after a start": f"{served[0]:.1f} s",
        "One single-threaded worker": f"{one:.1f} meetings a minute",
        "Two single-threaded workers": f"{two:.1f} meetings a minute ({two / one:.2f}x)",
    }
    print_table([f"{method}, {meeting.name}", "Measured"], rows.items())


if __name__ == "__main__":
    main()

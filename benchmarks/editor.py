"""How long the editor's keys take on four hours, 5,000 turns and 40,000 words: `python -m benchmarks.editor`.

A key's time runs from its keydown until Chromium has drawn the next frame. The sound, turns and words are made up.
"""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Page, sync_playwright

from clustering.formats import format_labels
from clustering.timeline import Diarization, Turn, speaker_name
from tests.harness.installation import Installation, wait_for

SECONDS, TURNS, SPEAKERS, RUNS = 4 * 3600, 5000, 8, 4
SAMPLE_RATE = 8000
USERNAME, PASSWORD = "benchmark", "only on this machine"

# In this order each key finds something to do.
KEYS = {
    "Next turn": "ArrowDown",
    "Pause": "Space",
    "Give to a speaker": "3",
    "Nudge the end": "p",
    "Playhead to the start": "Home",
    "Playhead by a tenth": ".",
    "Split": "s",
    "Join": "Shift+J",
    "Add a turn": "Shift+Digit2",
    "Delete": "x",
    "Undo": "u",
    "Redo": "y",
    "Next doubtful turn": "n",
    "Confirm": "c",
    "Hear a sample": "h",
    "Next difference": "d",
    "Take the other labels": "t",
    "Zoom in": "+",
    "Zoom out": "-",
    "Select a word": "Shift+ArrowRight",
    "Next word": "ArrowRight",
    "Next doubtful word": "Tab",
    "Begin to type": "a",
    "Type a letter": "b",
    "Finish typing": "Enter",
    "Select the paragraph": "Control+a",
    "Give words to a speaker": "2",
    "Undo that": "Control+z",
    "Next paragraph": "ArrowDown",
    "Delete a word": "Delete",
    "Leave the words": "Escape",
}

# A message posted in an animation frame arrives once that frame has been drawn.
TIME_KEYS = """addEventListener("keydown", ({ timeStamp }) => {
  window.answered = new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now() - timeStamp);
    port2.postMessage(null);
  }));
}, { capture: true })"""


def write_sound(path: Path) -> None:
    noise = np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1) as file:
        for _ in range(SECONDS // 60):
            loudness = np.repeat(noise.uniform(0, 0.2, 240), SAMPLE_RATE // 4)
            file.write(noise.uniform(-1, 1, len(loudness)) * loudness)


def made_up_labels(seed: int) -> Diarization:
    """The same turns for every seed, but for a tenth of their speakers."""
    meeting, mistakes = np.random.default_rng(0), np.random.default_rng(seed + 1)
    starts = np.linspace(0, SECONDS * 1000 - 5000, TURNS).astype(int)
    ends = starts + meeting.integers(400, 2800, TURNS)
    speakers = meeting.integers(SPEAKERS, size=TURNS)
    speakers = np.where(mistakes.random(TURNS) < 0.1, mistakes.integers(SPEAKERS, size=TURNS), speakers)
    rows = zip(starts.tolist(), ends.tolist(), speakers.tolist(), mistakes.beta(6, 1, TURNS).tolist(), strict=True)
    return Diarization(Turn(start, end, speaker_name(speaker), sure) for start, end, speaker, sure in rows)


def made_up_words() -> str:
    """Eight to a turn, as WhisperX would write them."""
    rng = np.random.default_rng(0)
    segments = []
    for turn in made_up_labels(0):
        edges = np.linspace(turn.start_ms / 1000, turn.end_ms / 1000, 9).round(3).tolist()
        words = [
            {"word": f"word{rng.zipf(1.3) % 5000}", "start": start, "end": end, "score": rng.beta(5, 1)}
            for start, end in pairwise(edges)
        ]
        segments.append({"speaker": turn.speaker, "words": words})
    return json.dumps({"language": "en", "segments": segments})


def add_meeting(installation: Installation) -> str:
    client = installation.client(USERNAME)
    set_password = f"user = User.objects.get(username={USERNAME!r}); user.set_password({PASSWORD!r}); user.save()"
    installation.command("shell", "--command", set_password)
    write_sound(sound := installation.data / "meeting.wav")
    recording = client.upload(sound, methods="none")
    for seed in range(RUNS):
        file = ("labels.json", format_labels(made_up_labels(seed), "json", file_id="meeting"))
        path = f"/recordings/{recording}/imported-runs"
        client.call("POST", path, data={"name": f"System {seed}"}, files={"file": file}).raise_for_status()
    words = {"file": ("words.json", made_up_words())}
    client.call("POST", f"/recordings/{recording}/transcript", files=words).raise_for_status()
    wait_for(lambda: client.call("GET", f"/recordings/{recording}/peaks").ok, "the sound", seconds=900, every=1)
    return recording


def time_keys(page: Page, rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {action: [] for action in KEYS}
    for _ in range(rounds):
        for action, key in KEYS.items():
            page.keyboard.press(key)
            times[action].append(page.evaluate("window.answered"))
    return times


def measure(url: str, recording: str, rounds: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(TIME_KEYS)
        page.goto(f"{url}/recordings/{recording}/correct/")
        page.fill("[name=login]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_selector("#editor[data-ready]")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        began = time.perf_counter()
        page.reload(wait_until="commit")
        page.wait_for_selector("#words span")
        print(f"With nothing cached, the words are shown in {time.perf_counter() - began:.2f} s.\n")

        page.wait_for_selector("#editor[data-ready]")
        page.select_option("#guide", index=2)
        page.locator(".lane-title").nth(1).wait_for()
        page.focus("#editor")
        close = time_keys(page, rounds)
        page.keyboard.press("Shift+Z")
        whole = time_keys(page, rounds)

    print("| Key | Zoomed in: median, ms | slowest | All in view: median, ms | slowest |\n|---|--:|--:|--:|--:|")
    for action in KEYS:
        figures = [figure(times[action]) for times in (close, whole) for figure in (statistics.median, max)]
        print(f"| {action} |", " | ".join(f"{figure:.0f}" for figure in figures), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="presses of each key, in each view")
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        measure(installation.url, add_meeting(installation), rounds)


if __name__ == "__main__":
    main()

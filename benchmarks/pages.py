"""How fast the pages are: a four-hour meeting, a project of 2,000 recordings, and 50 people at once.

python -m benchmarks.pages [long] [lists] [crowd]
"""

import os
import random
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import django
import requests
from playwright.sync_api import sync_playwright

from tests.harness.installation import Installation, wait_for

REPEATS = 7
PEOPLE = 50
CROWD_SECONDS = 60
SETTLING_SECONDS = 8  # for a new worker to finish its imports
THINKING_SECONDS = (2, 8)  # between one person's actions

# Resolves when the words can be read and played, and when the timeline has its turns, each as painted.
SHOWN = """() => Promise.all([".said", ".js-fill"].map((part) => new Promise(function look(resolve) {
  const isThere = document.querySelector(part) && !document.querySelector(".play").disabled;
  requestAnimationFrame(() => (isThere ? setTimeout(() => resolve(performance.now())) : look(resolve)));
})))"""
# From the next click until the sound has moved on from where it was sent.
TIME_NEXT_SEEK = """() => {
  const audio = document.querySelector("audio");
  window.seek = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
    const target = audio.currentTime;
    const timer = setInterval(() => {
      if (audio.seeking || audio.currentTime <= target + 0.001) return;
      clearInterval(timer);
      resolve(performance.now() - timeStamp);
    }, 2);
  }, { once: true }));
}"""


@dataclass(frozen=True)
class Site:
    server: Installation
    session: str
    project: str
    long_meeting: str
    short_meeting: str

    def browser(self) -> requests.Session:
        browser = requests.Session()
        browser.cookies.set("sessionid", self.session)
        return browser


def report(what: str, times_ms: list[float]) -> None:
    print(f"| {what} | {median(times_ms):.0f} ms | {max(times_ms):.0f} ms |", flush=True)


def long_meeting(site: Site) -> None:
    seeks = []
    # A profile on disk, as a person's browser has: only there does it keep Plotly's compiled code.
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), viewport={"width": 1400, "height": 900}
        )
        context.add_cookies([{"name": "sessionid", "value": site.session, "url": site.server.url}])
        page = context.new_page()

        def visit() -> list[float]:
            page.goto("about:blank")
            page.goto(f"{site.server.url}/recordings/{site.long_meeting}/", wait_until="commit")
            return page.evaluate(SHOWN)

        def first_visit() -> list[float]:
            context.new_cdp_session(page).send("Network.clearBrowserCache")
            return visit()

        def visit_a_new_server() -> list[float]:
            page.goto("about:blank")
            site.server.stop()
            site.server.start()
            time.sleep(SETTLING_SECONDS)
            return first_visit()

        time.sleep(SETTLING_SECONDS)
        visits = {
            "a later visit": [visit() for _ in range(REPEATS + 2)][2:],
            "a browser's first visit": [first_visit() for _ in range(REPEATS)],
            "a first visit to a server that has just started": [visit_a_new_server() for _ in range(3)],
        }
        page.wait_for_function("() => document.querySelector('audio').readyState > 0")
        for x in random.Random(0).sample(range(1000), REPEATS):
            page.evaluate(TIME_NEXT_SEEK)
            page.locator(".timeline-area").click(position={"x": x, "y": 40})
            seeks.append(page.evaluate("window.seek"))
        context.close()
    for kind, times in visits.items():
        report(f"4 hours, 5,000 turns, 40,000 words and four runs: usable on {kind}", [usable for usable, _ in times])
        report("The same, until the timeline is drawn", [drawn for _, drawn in times])
    report("A seek in it, until the sound plays", seeks)


def timed_get(browser: requests.Session, url: str, **headers: str) -> float:
    start = time.perf_counter()
    browser.get(url, headers=headers, timeout=60, allow_redirects=True).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def lists(site: Site) -> None:
    pages = {"List": "", "List, searched": "?q=19&show=reference", "List, last page": "?page=99", "Results": "results/"}
    for name, path in pages.items():
        url = f"{site.server.url}/projects/{site.project}/{path}"
        report(f"{name}, 2,000 recordings", [timed_get(site.browser(), url) for _ in range(REPEATS + 1)][1:])


def crowd(site: Site) -> None:
    """Everyone opens lists, results and recordings, and seeks in the sound, while the worker has a long job."""
    client = site.server.client("benchmark")
    client.call("POST", f"/recordings/{site.long_meeting}/runs", json={"method": "fused"}).raise_for_status()

    def job_is_running() -> bool:
        return any(run["state"] == "running" for run in client.runs(site.long_meeting))

    wait_for(job_is_running, "the job to start")
    end = time.monotonic() + CROWD_SECONDS
    project, meeting = f"/projects/{site.project}/", f"/recordings/{site.short_meeting}/"
    actions = {project: 3, project + "results/": 1, meeting: 3, f"/api/v1{meeting}peaks": 3, "listen": 10}

    def person(seed: int) -> list[float]:
        chance, browser, times = random.Random(seed), site.browser(), []
        time.sleep(chance.uniform(0, max(THINKING_SECONDS)))
        while time.monotonic() < end:
            [path], headers = chance.choices(list(actions), list(actions.values())), {}
            if path == "listen":
                path = f"/api/v1/recordings/{site.long_meeting}/audio"
                headers = {"Range": f"bytes={chance.randrange(20_000_000)}-"}
            times.append(timed_get(browser, site.server.url + path, **headers))  # an error ends the benchmark
            time.sleep(chance.uniform(*THINKING_SECONDS))
        return times

    with ThreadPoolExecutor(PEOPLE) as pool:
        times = [one for own in pool.map(person, range(PEOPLE)) for one in own]
    job = "a job ran throughout" if job_is_running() else "the job ended early"
    report(
        f"{PEOPLE} people, {len(times)} requests, no errors, {job}; 95% in {quantiles(times, n=20)[-1]:.0f} ms", times
    )


PARTS = {"long": long_meeting, "lists": lists, "crowd": crowd}


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(
            DIARIZE_DATA=data, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="diarize_web.settings"
        )
        django.setup()
        from benchmarks.large_project import build  # only now can models be imported

        with Installation(Path(data)) as server:
            site = Site(server, *build())
            print("| | Median | Slowest |\n|---|---|---|")
            for name in sys.argv[1:] or PARTS:
                PARTS[name](site)


if __name__ == "__main__":
    main()

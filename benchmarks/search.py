"""Search 500 hours of made-up words through the page and the API, on SQLite and on PostgreSQL."""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from statistics import median
from string import ascii_lowercase

import django

from benchmarks.measuring import print_table
from tests.harness.services import postgresql

HOURS, DISTINCT, WORDS_AN_HOUR, REPEATS = 500, 10, 10_000, 5


def an_hour(vocabulary: list[str], chance: random.Random) -> bytes:
    """Captions of ten words each, which are as common as Zipf's law says."""
    words = chance.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=WORDS_AN_HOUR)
    clock = [f"{second // 60:02}:{second % 60:02}.000" for second in range(3600)]
    cues = (
        f"{clock[at * 35 // 100]} --> {clock[at * 35 // 100 + 3]}\n{' '.join(words[at : at + 10])}.\n\n"
        for at in range(0, WORDS_AN_HOUR, 10)
    )
    return f"WEBVTT\n\n{''.join(cues)}".encode()


def measure(database: str) -> None:
    django.setup()
    from django.core.files.base import ContentFile
    from django.test import Client

    from benchmarks.large_project import HOUR_MS, label
    from diarize_web.operations.migrating import migrate
    from diarize_web.teams.accounts import create_account
    from diarize_web.transcripts.files import set_transcript
    from diarize_web.transcripts.indexing import refresh
    from diarize_web.transcripts.models import SearchIndex, Transcript

    migrate()
    user, chance = create_account("benchmark", None), random.Random(0)
    vocabulary = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(30_000)]
    recordings = [user.personal_project.recordings.create(name=str(n), duration_ms=HOUR_MS) for n in range(HOURS)]
    label(recordings[:DISTINCT], 1250, chance)

    def add_words(number: int) -> None:
        set_transcript(user, recordings[number], ContentFile(an_hour(vocabulary, chance), "words.vtt"))

    for number in range(DISTINCT):
        add_words(number)
    refresh(Transcript.objects.all())
    indexes = list(SearchIndex.objects.all())
    for number, recording in enumerate(recordings[DISTINCT:]):  # copies, which cost a search as much as any others
        index = indexes[number % DISTINCT]
        index.transcript = Transcript.objects.create(recording=recording)
        index.save(force_insert=True)

    client = Client(SERVER_NAME="localhost")
    client.force_login(user)

    def timed(path: str, query: str) -> float:
        start = time.perf_counter()
        assert client.get(path, {"q": query}).status_code == 200
        return 1000 * (time.perf_counter() - start)

    queries = {
        "A common word": vocabulary[0],
        "A rare word": vocabulary[9000],
        "A word that nobody says": "unheardofword",
        "Three words that are in every recording, but not in one sentence": " ".join(vocabulary[100:103]),
    }
    rows = []
    for name, query in queries.items():
        runs = [partial(timed, path, query) for path in ("/search/", "/api/v1/search")]
        rows.append([name, *(f"{median(run() for _ in range(REPEATS)):.0f} ms" for run in runs)])
    after_change = []
    for path in ("/search/", "/api/v1/search"):
        add_words(0)
        after_change.append(f"{timed(path, vocabulary[9000]):.0f} ms")
    print_table(
        [database, "Page", "API"], [*rows, ["A rare word, straight after an hour's words have changed", *after_change]]
    )


def main() -> None:
    with postgresql() as url:
        for name, database_url in {"SQLite": "", "PostgreSQL": url}.items():
            with tempfile.TemporaryDirectory() as data:
                settings = {"DIARIZE_DATA": data, "DATABASE_URL": database_url, "REDIS_URL": ""}
                environment = os.environ | settings | {"DJANGO_SETTINGS_MODULE": "diarize_web.settings"}
                subprocess.run([sys.executable, "-m", "benchmarks.search", name], env=environment, check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()

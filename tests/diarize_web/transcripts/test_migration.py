import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.fixtures.words import retype, said, words_in

LINES = [
    [1000, 3000, "Hello, Zoë."],
    [1000, 3000, "你好吗？"],
    [4000, 4000, "No time at all"],
    [55_000, 61_000, "Bye now."],
]


@pytest.mark.django_db(transaction=True)
def test_released_captions_read_as_before_and_can_be_corrected(ann, labelled):
    earlier = [("transcripts", None), ("review", "0004_newer_words")]
    MigrationExecutor(connection).migrate(earlier[:1])
    released = MigrationExecutor(connection).loader.project_state(earlier[1]).apps.get_model("review", "Transcript")
    released.objects.create(recording_id=labelled.id, name="old.srt", lines=LINES)
    call_command("migrate", verbosity=0)

    found = ann.get("{}/transcript")
    assert found["name"] == "old.srt"
    assert [[1000 * line["start"], 1000 * line["end"], line["text"]] for line in found["lines"]] == LINES
    assert [line["speaker"] for line in found["lines"]] == ["S1", "S1", "S2", None]
    retype(ann, words_in(ann, 2), "Bye then.")
    assert said(ann)[3] == "None: Bye then."

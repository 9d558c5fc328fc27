from itertools import groupby
from typing import Any

from django.db import migrations

from clustering.transcription.spelling import split_text, spread


def split_captions_into_words(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Transcript, Minute = apps.get_model("transcripts", "Transcript"), apps.get_model("transcripts", "Minute")
    for old in apps.get_model("review", "Transcript").objects.using(database).iterator(chunk_size=10):
        rows: list[list[Any]] = [
            [word.start_ms, word.end_ms, word.text, None, word.attached, [start_ms, end_ms, "", number]]
            for number, (start_ms, end_ms, text) in enumerate(old.lines, 1)
            for word in spread(split_text(text), start_ms, end_ms)
        ]
        rows.sort(key=lambda row: row[0])
        transcript = Transcript.objects.using(database).create(
            recording_id=old.recording_id, name=old.name, from_file=True, version=1, word_count=len(rows)
        )
        Minute.objects.using(database).bulk_create(
            Minute(transcript=transcript, number=number, words=list(words))
            for number, words in groupby(rows, lambda row: row[0] // 60_000)
        )


class Migration(migrations.Migration):
    dependencies = [("transcripts", "0001_initial"), ("review", "0001_initial")]

    operations = [migrations.RunPython(split_captions_into_words, migrations.RunPython.noop)]

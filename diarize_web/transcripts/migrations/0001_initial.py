import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("recordings", "0003_fill_parts_and_scopes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Transcript",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="transcript",
                        serialize=False,
                        to="recordings.recording",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Of the file that it came from, or the model that heard it.", max_length=255
                    ),
                ),
                ("from_file", models.BooleanField(default=False)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("notes", models.JSONField(default=list)),
                ("details", models.JSONField(default=dict)),
                ("heard", models.JSONField(default=list, help_text="The turns that it was heard with.")),
                ("version", models.PositiveIntegerField(default=0, help_text="Raised by every change to its words.")),
                ("word_count", models.PositiveIntegerField(default=0)),
                (
                    "is_complete",
                    models.BooleanField(default=True, help_text="False until its first transcription has finished."),
                ),
                (
                    "is_approved",
                    models.BooleanField(default=False, help_text="The latest approval was of its words too."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Transcription",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                            ("not_applicable", "Not applicable"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("is_background", models.BooleanField(default=False, help_text="It waits for its owner's other jobs.")),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "attempt",
                    models.PositiveIntegerField(default=0, help_text="Raised by every claim, and never lowered."),
                ),
                ("interruptions", models.PositiveIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(db_index=True, null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("model", models.CharField(max_length=255)),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Given, or found in the first slice with words.", max_length=8
                    ),
                ),
                ("terms", models.JSONField(default=list)),
                (
                    "replaces",
                    models.BooleanField(
                        default=False, help_text="There were words already. They stay until it is done."
                    ),
                ),
                (
                    "download_bytes",
                    models.PositiveBigIntegerField(default=0, help_text="Of the model, while it is being fetched."),
                ),
                ("turns", models.JSONField(help_text="The labels as they were when it began.", null=True)),
                ("slices_done", models.PositiveIntegerField(default=0)),
                (
                    "words",
                    models.JSONField(default=list, help_text="Those heard so far, where they are to replace others."),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcription",
                        to="recordings.recording",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Minute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("words", models.JSONField(default=list, help_text="Rows by their starts, as in rows.py.")),
                (
                    "approved",
                    models.JSONField(help_text="The words that were approved, if they have changed since.", null=True),
                ),
                (
                    "transcript",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="minutes", to="transcripts.transcript"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("transcript", "number"), name="one_row_a_minute")],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("edit", "Edit"),
                            ("kept", "Kept"),
                            ("file", "File"),
                            ("transcription", "Transcription"),
                        ],
                        default="edit",
                        max_length=16,
                    ),
                ),
                ("version", models.PositiveIntegerField(help_text="The transcript's, after it.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The client's name for this save, for retries.", max_length=100
                    ),
                ),
                ("changes", models.JSONField(help_text="Pairs of the rows before and the rows after.")),
                ("summary", models.TextField()),
                (
                    "earlier",
                    models.JSONField(
                        help_text="Where all the words were replaced, the transcript's old fields.", null=True
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "transcript",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="transcripts.transcript",
                    ),
                ),
            ],
            options={
                "ordering": ["-version", "-created_at"],
                "indexes": [
                    models.Index(fields=["transcript", "key"], name="transcripts_transcr_189fcf_idx"),
                    models.Index(fields=["transcript", "-version"], name="transcripts_transcr_e15c8c_idx"),
                ],
            },
        ),
    ]

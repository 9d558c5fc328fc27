"""What a backup holds, and under which names."""

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField, Model

from diarize_web.jobs.models import Worker
from diarize_web.recordings.models import Upload
from diarize_web.transcripts.models import SearchIndex

MANIFEST = "diarize-web.json"
ROWS = "database.jsonl"  # a Django fixture
FILES = "files/"
LEFT_OUT = (Upload, Worker, SearchIndex)  # they mean nothing on another machine, or are made again there


def kept_models() -> list[type[Model]]:
    """Ours and the identities at an OIDC provider."""
    ours = [model for model in apps.get_models() if model.__module__.startswith("diarize_web.")]
    return [model for model in ours if model not in LEFT_OUT] + [apps.get_model("socialaccount.SocialAccount")]


def named_files() -> set[str]:
    return {
        name
        for model in kept_models()
        for field in model._meta.fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


def our_apps() -> set[str]:
    return {config.label for config in apps.get_app_configs() if config.name.startswith("diarize_web.")}


def applied_migrations() -> list[str]:
    """They say what shape the rows have."""
    labels = our_apps()
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations() if app in labels)

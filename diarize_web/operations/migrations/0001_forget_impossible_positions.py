from typing import Any

from django.db import migrations
from django.db.models import F


def forget(apps: Any, schema_editor: Any) -> None:
    """SQLite took a playhead position of any size, and one that is too large cannot be restored into PostgreSQL."""
    apps.get_model("review", "Revision").objects.filter(position_ms__gt=F("recording__duration_ms")).update(
        position_ms=None
    )


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]

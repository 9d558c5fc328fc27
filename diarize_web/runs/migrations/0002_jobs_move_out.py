from django.db import migrations


class Migration(migrations.Migration):
    """The tables stay, under the names that the jobs app takes them over by."""

    dependencies = [("runs", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Preparation", "jobs_preparation"),
        migrations.AlterModelTable("Worker", "jobs_worker"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("Preparation"), migrations.DeleteModel("Worker")]
        ),
    ]

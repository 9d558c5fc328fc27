from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0004_newer_words"),
        ("transcripts", "0002_words_from_captions"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Transcript",
        ),
    ]

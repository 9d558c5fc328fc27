from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0006_retake_prints"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="words",
            field=models.PositiveIntegerField(
                help_text="The approved words' version, or 0 for newer words.", null=True
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="approved_words",
            field=models.PositiveIntegerField(help_text="The transcript's version, if it was approved too.", null=True),
        ),
    ]

"""Commands that may be the first one run on a new data folder start here."""

from django.core.management import call_command

from diarize_web.operations.locks import one_at_a_time


def migrate() -> None:
    with one_at_a_time("migrate"):
        call_command("migrate", interactive=False, verbosity=0)

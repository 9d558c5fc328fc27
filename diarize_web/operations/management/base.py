from typing import Any

from django.core.management.base import BaseCommand, CommandError

from diarize_web.refusals import Refusal


class Operation(BaseCommand):
    """It starts without Django's checks, which load every view, and a rule's refusal ends it with that message."""

    requires_system_checks = []

    def execute(self, *arguments: Any, **options: Any) -> str | None:
        try:
            return super().execute(*arguments, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from refusal

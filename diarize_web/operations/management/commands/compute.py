from typing import Any

from django.core.management.base import BaseCommand

from diarize_web.jobs.worker import compute


class Command(BaseCommand):
    help = "Compute jobs for a worker, which starts this itself."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        compute.main()

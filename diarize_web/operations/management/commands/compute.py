from typing import Any

from diarize_web.jobs.worker import compute
from diarize_web.operations.management.base import Operation


class Command(Operation):
    help = "Compute jobs for a worker, which starts this itself."

    def handle(self, **options: Any) -> None:
        compute.main()

"""Getting the speech model, in a worker's child process.

A download cannot be taken up where it stopped. So it has a thread, which goes on while the process does other jobs.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from clustering.progress import Progress
from clustering.transcription.checkpoints import Checkpoint
from diarize_web.jobs.models import TranscriptDuty, Worker
from diarize_web.jobs.queue import Claim, next_job
from diarize_web.transcripts.models import Transcription

WATCH_SECONDS = 0.2


class _Download:
    def __init__(self, checkpoint: Checkpoint, size: int) -> None:
        self.size, self.fraction = size, 0.0
        self.result: Future[Path] = ThreadPoolExecutor(1).submit(checkpoint.fetch, self._report)

    def _report(self, fraction: float) -> None:
        self.fraction = fraction


_under_way: dict[str, _Download] = {}


def wait_for_model(job: Transcription, progress: Progress) -> bool:
    """False if the job has been put back in the queue, because labels are waiting."""
    checkpoint, claim = Checkpoint(job.model), Claim.on(job)
    if job.model not in _under_way and (size := checkpoint.download_bytes()):
        _under_way[job.model] = _Download(checkpoint, size)
    if download := _under_way.get(job.model):
        claim.rows().update(download_bytes=download.size, progress=download.fraction)
        takes_labels = not Worker.objects.filter(name=job.worker, transcripts=TranscriptDuty.ONLY).exists()
        while not download.result.done():
            progress(download.fraction)
            if takes_labels and next_job(TranscriptDuty.NEVER):
                claim.release()
                return False
            time.sleep(WATCH_SECONDS)
        _under_way.pop(job.model).result.result()
    claim.rows().filter(download_bytes__gt=0).update(download_bytes=0, progress=0)
    return True

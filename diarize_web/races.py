"""Two requests at once: the one that loses is told so, and a deletion wins."""

import logging

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import Model

from diarize_web.refusals import Conflict

DEADLOCK = "40P01"
DELETION_TRIES = 5

logger = logging.getLogger(__name__)


def is_lost_race(error: BaseException) -> bool:
    """A row or a file that the request had found is gone, or one that it found missing is there."""
    if isinstance(error, IntegrityError | ObjectDoesNotExist | FileNotFoundError):
        return True
    return isinstance(error, DatabaseError) and (
        getattr(error.__cause__, "sqlstate", "") == DEADLOCK or "did not affect any rows" in str(error)
    )


def race_refusal(error: BaseException) -> Conflict | None:
    if not is_lost_race(error):
        return None
    logger.info("A request lost a race: %r", error)
    return Conflict("This was changed or deleted at the same moment. Look at it again, then try once more.")


def delete_whole(row: Model) -> None:
    """With all that belongs to it, even what others are adding just now.

    Django lists what belongs to a row before it deletes any of it. The lock keeps that list whole, but on PostgreSQL
    only for the row's own children, so a new grandchild means another try.
    """
    same = type(row)._base_manager.filter(pk=row.pk)
    for tries_left in reversed(range(DELETION_TRIES)):
        try:
            with transaction.atomic():
                list(same.select_for_update().values("pk"))
                same.delete()
            return
        except DatabaseError as error:
            if not (tries_left and is_lost_race(error)):
                raise

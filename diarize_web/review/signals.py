"""All are sent with the recording's `Review` locked."""

from django.dispatch import Signal

revision_saved = Signal()  # with `recording`, which has a new latest revision
approving = Signal()  # with `review`, not yet saved, and `seen_words`. A receiver may refuse.
reinstating = Signal()  # with `review`, not yet saved, which has gone back to an earlier approval

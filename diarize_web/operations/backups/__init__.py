"""A whole installation in one zip file, which any kind of database and storage can be restored from."""

from botocore.exceptions import BotoCoreError, ClientError
from django.db import DatabaseError

from diarize_web.refusals import Refusal

FAILURES = (Refusal, OSError, DatabaseError, BotoCoreError, ClientError)  # whose own words say what went wrong

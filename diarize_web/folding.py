"""Finding and sorting text whatever its letter case and accents.

SQLite and PostgreSQL each fold and sort in their own way, so text is folded here and stored beside the original.
"""

import re
import unicodedata
from typing import Any

from django.db import models

# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. In other scripts a mark makes another letter.
ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]")
PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)


def fold(text: str) -> str:
    """Émile, EMILE and emile all become the last. The length may change, as from Straße to strasse."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", ACCENTS.sub("", apart)).translate(PLAIN)


class FoldedField(models.TextField):
    """Another field's text, folded at every save. Sort by it, or filter it with `__contains=fold(text)`.

    A save with `update_fields` has to name it along with that field.
    """

    def __init__(self, source: str, **options: Any) -> None:
        self.source = source
        super().__init__(**{"default": "", "blank": True, "editable": False, **options})

    def deconstruct(self) -> Any:
        name, path, _, options = super().deconstruct()
        return name, path, [self.source], options

    def db_parameters(self, connection: Any) -> Any:
        """By code point, as SQLite sorts, and not by the server's locale."""
        return {**super().db_parameters(connection), "collation": "C" if connection.vendor == "postgresql" else None}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, fold(getattr(model_instance, self.source)))
        return getattr(model_instance, self.attname)


def fold_stored(model: Any, source: str) -> None:
    """For the migration that adds a `folded_name`."""
    rows = [model(pk=pk, folded_name=fold(text)) for pk, text in model.objects.values_list("pk", source)]
    model.objects.bulk_update(rows, ["folded_name"], batch_size=200)

"""Finding sentences by their words and speakers. The database only holds the text, so both give one answer."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, islice, pairwise
from operator import itemgetter
from typing import Any

from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid
from diarize_web.teams.models import Project, User
from diarize_web.transcripts.indexing import Sentence, refresh, searchable
from diarize_web.transcripts.models import SearchIndex, Transcript

LONGEST_QUERY = 200
MOST_TERMS = 20
MOST_SKIPPED = 100_000
ROWS_AT_ONCE = 25
TERM = re.compile(r'["“„«「]([^"“”»」]*)["“”»」]|(\S+)')


@dataclass(frozen=True)
class Hit:
    """`parts` are the sentence in stretches, each with whether it matched. `at_ms` is when the first match is said."""

    recording: Recording
    speaker: str | None
    parts: list[tuple[str, bool]]
    start_ms: int
    at_ms: int

    @property
    def at_seconds(self) -> float:
        return self.at_ms / 1000

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


def search(
    user: User, query: str, speaker: str = "", project: Project | None = None, offset: int = 0, limit: int = 50
) -> tuple[list[Hit], bool]:
    """The newest recordings' first, and whether there are more. Each term is in the sentence or its speaker's name."""
    terms = [term for phrase, word in TERM.findall(query[:LONGEST_QUERY]) if (term := searchable(phrase or word))]
    if max(len(query), len(speaker)) > LONGEST_QUERY or len(terms) > MOST_TERMS:
        raise Invalid(f"A search can have {LONGEST_QUERY} characters and {MOST_TERMS} words at most.")
    if offset > MOST_SKIPPED:
        raise Invalid(f"A search lists its first {MOST_SKIPPED:,} sentences. Add a word, or choose a project.")
    name = searchable(speaker)
    if not (name or (terms and not speaker.strip())):
        return [], False
    recordings = Recording.objects.visible_to(user).filter(**({"project": project} if project else {}))
    refresh(Transcript.objects.filter(recording__in=recordings))
    newest_first = list(recordings.filter(transcript__isnull=False).values_list("id", flat=True))
    found = list(islice(_matches(newest_first, terms, name), offset, offset + limit + 1))

    hits = []
    shown = recordings.select_related("project").in_bulk({recording_id for recording_id, _, _ in found})
    for (recording_id, stamp), matches in groupby(found[:limit], itemgetter(0, 1)):
        unchanged = SearchIndex.objects.filter(pk=recording_id, stamp=stamp).values_list("sentences", flat=True)
        if (stored := unchanged.first()) and recording_id in shown:
            sentences = stored.split("\n")
            hits += [_hit(shown[recording_id], json.loads(sentences[number]), terms) for _, _, number in matches]
    return hits, len(found) > limit


def _matches(recording_ids: list[Any], terms: list[str], name: str) -> Iterator[tuple[Any, Any, int]]:
    """A few recordings at a time, so that a common word fills its page without reading them all."""
    for first in range(0, len(recording_ids), ROWS_AT_ONCE):
        some = recording_ids[first : first + ROWS_AT_ONCE]
        rows = SearchIndex.objects.filter(pk__in=some).values_list("pk", "stamp", "lines")
        for recording_id, stamp, lines in sorted(rows, key=lambda row: some.index(row[0])):
            for number in _matching_lines(lines, terms, name):
                yield recording_id, stamp, number


def _matching_lines(lines: str, terms: list[str], name: str) -> Iterator[int]:
    """A speaker whose name alone matches is listed once, with their first sentence."""
    introduced = set()
    for number, line in _lines_with(lines, [*terms, name] if name else terms):
        speaker, _, words = line.partition("\t")
        if name in speaker and (name or speaker not in introduced or any(term in words for term in terms)):
            introduced.add(speaker)
            yield number


def _lines_with(lines: str, terms: list[str]) -> Iterator[tuple[int, str]]:
    """It leaps from one term's next line to another's, and so hardly looks at the lines between."""
    start = counted = number = 0
    while min(places := [lines.find(term, start) for term in terms]) >= 0:
        start = lines.rfind("\n", 0, max(places)) + 1
        if min(places) >= start:
            number, counted = number + lines.count("\n", counted, start), start
            end = lines.index("\n", start)
            yield number, lines[start:end]
            start = end + 1


def _hit(recording: Recording, sentence: Sentence, terms: list[str]) -> Hit:
    speaker, words, starts = sentence
    keys = [searchable(word) for word in words]
    spans = [match.span() for term in terms for match in re.finditer(re.escape(term), "".join(keys))]
    edges = pairwise(accumulate(map(len, keys), initial=0))
    matched = [any(start < after and first < end for start, end in spans) for first, after in edges]
    parts = [
        ("".join(word for word, _ in run), is_match)
        for is_match, run in groupby(zip(words, matched, strict=True), itemgetter(1))
    ]
    return Hit(recording, speaker, _spaces_outside(parts), starts[0], starts[matched.index(True) if spans else 0])


def _spaces_outside(parts: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """A word's space belongs to the stretch before it where that did not match, so that no mark begins with one."""
    tidy = [(parts[0][0].lstrip(), parts[0][1])]
    for text, is_match in parts[1:]:
        if is_match and text.startswith(" "):
            tidy[-1], text = (f"{tidy[-1][0]} ", False), text[1:]
        tidy.append((text, is_match))
    return tidy

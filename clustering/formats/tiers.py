"""Which tiers of an ELAN or Praat file are speakers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from clustering.errors import LabelError
from clustering.formats.label_file import (
    MAX_SPEAKERS,
    Entry,
    LabelFile,
    Tier,
    check_count,
    clean_name,
    gather,
    named_turn,
)
from clustering.formats.shaping import turns_by_speaker
from clustering.formats.tables.columns import SPEAKER_WORDS
from clustering.formats.times import quoted
from clustering.timeline import Diarization, Span

# Praat has no dependent tiers, and ELAN's users don't always make them so. Their names give them away.
NOT_SPEECH = re.compile(
    r"\b(translations?|transl|traduction|traducción|tradução|traduzione|übersetzung|vertaling|gloss(es)?|notes?"
    r"|comments?|remarks?|remember|phones?|phonemes?|phonetic|ipa|syllables?|morph(eme)?s?|pos|tones|noises?|events?"
    r"|gestures?|gaze|topics?|code|context)\b",
    re.IGNORECASE,
)
WORDS = re.compile(r"[\W_]*(?<![a-z])words?(?![a-z])[\W_]*", re.IGNORECASE)
NAMES_INSIDE = re.compile(rf"({SPEAKER_WORDS}|who|diari[sz]ation)s?[\W_]*(id|name|label|turn)?s?", re.IGNORECASE)
MAYBE_NAMES_INSIDE = re.compile(r"turns?|segments?|labels?|default", re.IGNORECASE)
TEXT_ONLY = re.compile(r"text|transcript(ion)?|utterances?|sentences?", re.IGNORECASE)
SENTENCE_END = re.compile(r"([?!,]|[^\W\d_]{2}\.)$")
LEAST_SHARED_SPANS = 3
SILENCE = {"", "#", "_", "sil", "sp", "<sil>", "[sil]", "<p>", "<p:>", "silent", "silence", "[silence]", "(pause)"}

Intervals = Mapping[str, Sequence[tuple[int, int, str]]]  # each tier's starts, ends and texts, which don't overlap


@dataclass
class RawTier:
    """A tier as the file has it. `unfit` is the file's own reason why it is not a speaker."""

    name: str
    unfit: str = ""
    participant: str = ""
    intervals: list[tuple[Span, str]] = field(default_factory=list)

    def speech(self) -> list[tuple[Span, str]]:
        return [(span, text) for span, text in self.intervals if text == self.name or text.lower() not in SILENCE]

    def is_plainly_a_speaker(self) -> bool:
        """Every label repeats the tier's name, as in the files that we write."""
        return {text for _, text in self.speech()} == {self.name}

    def holds_names(self) -> bool:
        """One tier for everybody, with the speaker as each interval's label."""
        labels = [text for _, text in self.speech()]
        short = [text for text in labels if len(text.split()) <= 3]
        may_hold = NAMES_INSIDE.fullmatch(self.name) or (MAYBE_NAMES_INSIDE.fullmatch(self.name) and short == labels)
        return bool(may_hold) and 2 * sum(not SENTENCE_END.search(text) for text in short) > len(labels)

    def is_named_like_other(self) -> bool:
        words = re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", self.name)
        return bool(NOT_SPEECH.search(words))


def speaker_tiers(diarization: Diarization) -> Intervals:
    by_speaker = turns_by_speaker(diarization)
    return {name: [(turn.start_ms, turn.end_ms, name) for turn in turns] for name, turns in by_speaker.items()}


def check_tier_count(count: int) -> None:
    if count > MAX_SPEAKERS:
        raise LabelError(f"it has more than {MAX_SPEAKERS:,} tiers, the limit for a label file.")


def read_tiers(tiers: list[RawTier], chosen: Collection[str] | None) -> LabelFile:
    listing = ", ".join(quoted(tier.name) for tier in tiers[:30])
    wanted = {clean_name(name) for name in chosen or ()}
    if unknown := wanted - {tier.name for tier in tiers}:
        raise LabelError(f"it has no tier {quoted(min(unknown))}. Its tiers are {listing}.")
    reasons = _reasons_to_leave_out(tiers)
    summary = tuple(
        Tier(tier.name, len(tier.speech()), tier.name in wanted if wanted else not reason, reason)
        for tier, reason in zip(tiers, reasons, strict=True)
    )
    taken = [tier for tier, shown in zip(tiers, summary, strict=True) if shown.taken]
    left_out = [tier.name for tier in summary if tier.turns and not tier.taken]
    if left_out and not taken:
        raise LabelError(f"none of its tiers looks like a speaker. Choose among {listing}.")
    check_count(sum(tier.turns for tier in summary if tier.taken))
    notes = []
    if left_out:
        notes.append(f"Tiers taken: {', '.join(tier.name for tier in taken)}. Left out: {', '.join(left_out)}.")
    speakers = [tier for tier, shown in zip(tiers, summary, strict=True) if shown.taken or shown.reason == "empty"]
    if blank := Counter(tier.name for tier in speakers for _, text in tier.intervals if not text):
        counts = ", ".join(f"{count} on {name}" for name, count in blank.items())
        notes.append(f"Annotations without text were not taken for speech: {counts}.")
    return LabelFile(gather(_entries(taken), notes), summary)


def _reasons_to_leave_out(tiers: list[RawTier]) -> list[str]:
    reasons = [tier.unfit or ("" if tier.speech() else "empty") or _reason_in_name(tier) for tier in tiers]
    kept = [tier for tier, reason in zip(tiers, reasons, strict=True) if not reason]
    names, has_name_tier = {tier.name for tier in kept}, any(tier.holds_names() for tier in kept)
    for index, tier in enumerate(tiers):
        if not reasons[index] and not tier.is_plainly_a_speaker() and len(kept) > 1:
            owner = WORDS.sub("", tier.name)
            if owner != tier.name and (not owner or owner in names):
                reasons[index] = "the words of another tier"
            elif TEXT_ONLY.fullmatch(tier.name) and (has_name_tier or len(kept) > 2):
                reasons[index] = "the text of other tiers"
    _leave_out_followers(tiers, reasons)
    return reasons


def _leave_out_followers(tiers: list[RawTier], reasons: list[str]) -> None:
    """Whatever it is called, a tier that keeps to the very intervals of others is about them, and is nobody new."""
    owners: dict[Span, str] = {}
    for index, tier in sorted(enumerate(tiers), key=lambda numbered: not numbered[1].holds_names()):
        if reasons[index]:
            continue
        spans = [span for span, _ in tier.speech()]
        shared = [owners[span] for span in spans if span in owners]
        least = 1 if shared and shared[0] in tier.name else LEAST_SHARED_SPANS
        if len(shared) >= max(least, 0.9 * len(spans)) and not tier.is_plainly_a_speaker():
            reasons[index] = f"has the same intervals as {shared[0]}"
        else:
            owners |= dict.fromkeys(spans, tier.name)


def _reason_in_name(tier: RawTier) -> str:
    is_other = tier.is_named_like_other() and not tier.is_plainly_a_speaker()
    return "named like something other than a speaker" if is_other else ""


def _entries(tiers: list[RawTier]) -> Iterator[Entry]:
    participants = {tier.participant for tier in tiers} - {""}
    for tier in tiers:
        if len(participants) == len(tiers):
            speaker = tier.participant
        else:
            speaker = tier.name if tier.is_plainly_a_speaker() else WORDS.sub("", tier.name) or tier.name or "unnamed"
        holds_names = tier.holds_names() and not tier.participant
        for span, text in tier.speech():
            yield "", named_turn(span, text if holds_names else speaker)

"""Where separation leaves some of one voice in another's utterance, the same words are heard twice."""

from collections import defaultdict
from itertools import permutations

from clustering.transcription.recognising import Heard
from clustering.transcription.separation.voices import PER_MS
from clustering.transcription.utterances import Utterance
from clustering.transcription.words import Word

SAME_TIME_MS = 200
FAINT = 0.5  # of the other's level


def without_leaks(heard: Heard) -> Heard:
    """The quieter of the two goes, if it is faint or one of a run. Two people may well say "yes" together."""
    alike = defaultdict(list)
    for utterance, words in heard:
        for index, word in enumerate(words):
            alike["".join(filter(str.isalnum, word.text.casefold()))].append((utterance, index, word))
    ratios = {
        (utterance, index): _level(utterance, word) / _level(other, twin)
        for group in alike.values()
        for (utterance, index, word), (other, _, twin) in permutations(group, 2)
        if utterance.speakers != other.speakers
        and abs(word.start_ms + word.end_ms - twin.start_ms - twin.end_ms) < 2 * SAME_TIME_MS
    }

    def leaked(utterance: Utterance, index: int) -> bool:
        in_run = (utterance, index - 1) in ratios or (utterance, index + 1) in ratios
        return ratios.get((utterance, index), 1) < (1 if in_run else FAINT)

    return [
        (utterance, [word for index, word in enumerate(words) if not leaked(utterance, index)])
        for utterance, words in heard
    ]


def _level(utterance: Utterance, word: Word) -> float:
    start, end = word.start_ms - utterance.start_ms, word.end_ms - utterance.start_ms
    return float(utterance.sound[max(start - 40, 0) * PER_MS : (end + 40) * PER_MS].std()) + 1e-12

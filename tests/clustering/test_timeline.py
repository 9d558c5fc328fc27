import random

from clustering.timeline import Diarization, Turn, joined, union, without


def test_spans_are_subtracted_as_sets_of_moments():
    rng = random.Random(0)

    def moments(spans):
        return {ms for start, end in spans for ms in range(start, end)}

    for _ in range(300):
        spans, holes = ([(at := rng.randrange(40), at + rng.randrange(12)) for _ in range(4)] for _ in range(2))
        left = without(spans, holes)
        assert moments(left) == moments(spans) - moments(holes)
        assert left == union(left)


def test_parts_are_joined_with_their_notes_and_unscored_regions():
    part = Diarization([Turn(0, 5, "Ann")], ["A note."], unscored=[(5, 7)])
    whole = joined([(part, 0), (part, 10)])
    assert whole == Diarization([Turn(0, 5, "Ann"), Turn(10, 15, "Ann")], unscored=[(5, 7), (15, 17)])
    assert whole.notes == ("A note.",)

import pytest
from django.utils import timezone

from diarize_web.transcripts.signals import transcript_changed
from tests.fixtures.words import add_file, retype, said, whisper_json, words_in

TURNS = ["S1 1 3 Shall we begin?", "S2 4 6 Yes, with the bud get.", "S1 7 9 Good."]


@pytest.fixture(autouse=True)
def transcript(ann):
    assert add_file(ann, whisper_json(*TURNS)).status_code == 201


def history(caller):
    return [(one["author"], one["kind"], one["summary"]) for one in caller.get("{}/transcript/corrections")["items"]]


def test_text_is_mended_with_its_times_kept(ann):
    before = words_in(ann, 1)
    saved = retype(ann, before, "Yes, with the budget.")
    after = words_in(ann, 1)
    assert after[:3] == before[:3]
    assert after[3][:4] == [before[3][0], before[4][1], "budget.", None]
    assert saved.json()["changes"] == [{"before": before[3:], "after": after[3:]}]
    assert history(ann) == [("ann", "edit", "Changed “bud get.” to “budget.”")]


def test_two_people_collide_only_on_the_same_words(ann, bob):
    first, second = words_in(bob, 0), words_in(bob, 1)
    retype(ann, second, "Yes, with the budget.")
    assert retype(bob, first, "Shall we start?").status_code == 201
    assert retype(bob, second, "No, with the bud get.").status_code == 201
    for _ in range(2):
        refused = retype(bob, second, "Yes, with the bucket.", key="k")
        assert (refused.status_code, refused.json()["code"], refused.json()["clashes"]) == (409, "collision", [0])
    assert said(ann)[:2] == ["S1: Shall we start?", "S2: No, with the budget."]
    assert history(ann)[0] == ("bob", "kept", "Changed “bud get.” to “bucket.”")
    assert len(history(ann)) == 4


def test_a_save_is_made_whole_or_not_at_all(ann, bob):
    changes = [{"before": words_in(bob, index), "text": "Gone."} for index in (0, 2)]
    retype(ann, words_in(ann, 2), "Fine.")
    assert bob.post("{}/transcript/corrections", changes=changes).json()["clashes"] == [1]
    assert said(ann)[0] == "S1: Shall we begin?"


@pytest.mark.parametrize("key", ["", "a save"])
def test_a_repeated_save_is_harmless(ann, key):
    before = words_in(ann, 2)
    first, again = (retype(ann, before, "Good. Thanks.", key=key).json() for _ in range(2))
    assert first == again
    assert said(ann)[2] == "S1: Good. Thanks."


def test_a_late_repeat_does_not_bring_back_what_was_undone(ann):
    before = words_in(ann, 2)
    saved = retype(ann, before, "Bad.", key="1").json()
    for _ in range(2):
        assert ann.post(f"/corrections/{saved['id']}/undo").status_code == 201
    retype(ann, before, "Bad.", key="1")
    assert words_in(ann, 2) == before


def test_words_are_given_to_a_speaker_who_talks_at_the_same_time(ann):
    ann.save("S1 1 3, S2 1.5 6, S1 7 9")
    word = words_in(ann, 0)[2]
    given = [*word[:5], [1.5, 6, "S2", "given"]]
    ann.post("{}/transcript/corrections", changes=[{"before": [word], "after": [given]}])
    ann.save("Ann 1 3, Bob 1.6 6.2, Ann 7 9")
    assert said(ann)[:2] == ["Ann: Shall we", "Bob: begin? Yes, with the bud get."]
    assert history(ann)[0][2] == "Gave “begin?” to S2"


def test_an_approval_covers_the_words(ann, bob):
    seen = bob.get("{}/transcript")["version"]
    retype(ann, words_in(ann, 2), "Fine.")
    assert bob.post("{}/review/approve", revision=None, words=seen).status_code == 409
    assert bob.post("{}/review/approve", revision=None, words=seen + 1).json()["state"] == "approved"

    word = words_in(ann, 0)[0]
    ann.post("{}/transcript/corrections", changes=[{"before": [word], "after": [[*word[:3], 1, *word[4:]]]}])
    assert ann.get("{}/review")["state"] == "approved"

    saved = retype(ann, words_in(ann, 2), "Awful.").json()
    ann.save("S1 1 3, S2 4 6, S1 7 9")
    review = ann.get("{}/review")
    assert (review["state"], review["newer_edits"], ann.get("{}")["newer_edits"]) == ("in_review", True, True)
    assert ann.send("get", "{}/transcript.txt").content.endswith(b"Fine.\n")
    assert said(ann, of="head")[2] == "S1: Awful."

    ann.post(f"/corrections/{saved['id']}/undo")
    assert ann.get("{}/review")["state"] == "approved"
    retype(ann, words_in(ann, 2), "Splendid.")
    bob.post("{}/review/approve", revision=review["head"])
    assert said(ann)[2] == "S1: Splendid."


def test_an_approval_that_is_sent_back_gives_way_to_the_earlier_ones_words(ann, bob):
    first = bob.post("{}/review/approve", revision=None).json()["head"]
    retype(ann, words_in(ann, 2), "Fine.")
    retype(ann, words_in(ann, 2), "Fine, thanks.")
    for _ in range(2):
        bob.post("{}/review/approve", revision=first)
    add_file(ann, whisper_json("S1 1 3 Other words."), replace_corrections=True)
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3, S2 4 6, Ann 7 9"))
    assert said(ann) == ["Ann: Other words."]

    for _ in range(2):
        assert bob.post("{}/review/request-changes").json()["approved"] == first
        assert said(ann) == ["S1: Shall we begin?", "S2: Yes, with the bud get.", "S1: Fine, thanks."]
    assert said(ann, of="head") == ["Ann: Other words."]


def test_words_alone_can_be_approved_and_sent_back(ann, bob):
    head = bob.post("{}/review/approve", revision=None).json()["head"]
    saved = retype(ann, words_in(ann, 2), "Awful.").json()
    bob.post("{}/review/approve", revision=head)
    review = bob.post("{}/review/request-changes").json()
    assert (review["state"], review["approved"], review["newer_edits"]) == ("changes_requested", head, True)
    assert (said(ann)[2], said(ann, of="head")[2]) == ("S1: Good.", "S1: Awful.")

    ann.post(f"/corrections/{saved['id']}/undo")
    bob.post("{}/review/approve", revision=head)
    assert bob.post("{}/review/request-changes").json()["approved"] is None


def test_an_earlier_approval_does_not_cover_a_transcript_that_came_after_it(ann, bob):
    first = bob.post("{}/review/approve", revision=None).json()["head"]
    ann.send("delete", "{}/transcript")
    add_file(ann, whisper_json("S1 1 3 Other words."))
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    assert bob.post("{}/review/request-changes").json()["approved"] == first
    assert ann.get("{}/transcript")["approved"] is False


def test_labels_can_be_approved_alone(ann):
    ann.post("{}/review/approve", revision=None, words=0)
    assert ann.get("{}/transcript")["approved"] is False


def test_the_history_lists_what_is_new_since_a_moment(ann):
    retype(ann, words_in(ann, 2), "Fine.")
    cursor = timezone.now().isoformat()
    assert ann.get("{}/transcript/corrections", changed_since=cursor)["count"] == 0
    retype(ann, words_in(ann, 2), "Good.")
    assert ann.get("{}/transcript/corrections", changed_since=cursor)["count"] == 1


def test_a_file_replaces_corrections_only_when_told_to_and_can_be_undone(ann):
    retype(ann, words_in(ann, 2), "Fine.")
    other = whisper_json("S1 1 3 Other words.")
    assert add_file(ann, other, "other.json").json()["code"] == "has_corrections"
    assert add_file(ann, other, "other.json", replace_corrections=True).status_code == 201
    assert said(ann) == ["S1: Other words."]
    newest, oldest = ann.get("{}/transcript/corrections")["items"]
    assert ann.post(f"/corrections/{oldest['id']}/undo").status_code == 409
    ann.post(f"/corrections/{newest['id']}/undo")
    assert (said(ann)[2], ann.get("{}/transcript")["name"]) == ("S1: Fine.", "words.json")
    assert add_file(ann, other).status_code == 409


@pytest.mark.parametrize(("field", "value"), [(2, ""), (2, " a"), (2, "a\0"), (2, "a" * 201), (0, 900), (1, 0), (3, 7)])
def test_a_bad_word_is_refused(ann, field, value):
    word = words_in(ann, 2)[0]
    changes = [{"before": [word], "after": [[*word[:field], value, *word[field + 1 :]]]}]
    assert ann.post("{}/transcript/corrections", changes=changes).status_code == 422
    assert history(ann) == []


def test_a_viewer_cannot_correct(ann, caller, viewer):
    assert retype(caller(viewer), words_in(ann, 2), "Bad.").status_code == 403


def test_one_signal_tells_of_new_words_and_new_speakers(ann):
    told = []

    def listen(recording, **_):
        told.append(recording)

    transcript_changed.connect(listen)
    retype(ann, words_in(ann, 2), "Fine.")
    ann.save("Ann 1 9")
    transcript_changed.disconnect(listen)
    assert told == [ann.recording] * 2

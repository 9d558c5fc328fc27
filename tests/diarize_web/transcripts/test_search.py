import pytest
from django.core.files.base import ContentFile

from diarize_web.jobs.signals import housekeeping
from diarize_web.review.blind import ask_blind_pass
from diarize_web.runs.imports import import_run
from diarize_web.runs.lifecycle import delete_run
from diarize_web.transcripts import indexing
from diarize_web.transcripts.files import remove_transcript, set_transcript
from diarize_web.transcripts.models import SearchIndex
from diarize_web.transcripts.search import search


def captions(*lines):
    """A line every three seconds from 0:01, as the turns of `labelled` are."""
    cues = (f"00:{1 + 3 * at:02}.000 --> 00:{3 + 3 * at:02}.000\n{line}\n\n" for at, line in enumerate(lines))
    return ContentFile(f"WEBVTT\n\n{''.join(cues)}".encode(), "words.vtt")


@pytest.fixture
def spoken(owner, labelled):
    lines = "Émile said the STRASSE budget is 50%.", "我们明天开会讨论预算，用Python吧。", "Well, okay: AI starts here."
    set_transcript(owner, labelled, captions(*lines))
    return labelled


def marked(user, query, **options):
    hits, _ = search(user, query, **options)
    return ["".join(f"[{text}]" if is_match else text for text, is_match in hit.parts) for hit in hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("emile", "[Émile] said the STRASSE budget is 50%."),
        ("straße BUDG", "Émile said the [STRASSE budget] is 50%."),
        ("budget émile", "[Émile] said the STRASSE [budget] is 50%."),
        ('"well okay"', "[Well, okay:] AI starts here."),
        ("ai", "Well, okay: [AI] starts here."),
        ("s1 starts", "Well, okay: AI [starts] here."),
    ],
)
def test_case_accents_order_and_punctuation_do_not_matter(owner, spoken, query, expected):
    assert marked(owner, query) == [expected]


@pytest.mark.parametrize("query", ["预算", "天开", "开会 预算", "python"])
def test_a_script_without_spaces_is_found_anywhere(owner, spoken, query):
    (hit,), _ = search(owner, query)
    assert (hit.speaker, hit.text) == ("S2", "我们明天开会讨论预算，用Python吧。")


@pytest.mark.parametrize("query", ["", "%", "_", "art", '"okay well"', "budget okay", "s2 budget", "\0", "' OR 1=1"])
def test_what_is_not_said_in_one_sentence_is_not_found(owner, spoken, query):
    assert marked(owner, query) == []


def test_a_name_lists_its_speaker_once_and_the_filter_all_that_they_say(owner, spoken):
    assert len(marked(owner, "s1")) == 1
    assert len(marked(owner, "", speaker="s1")) == 2
    assert marked(owner, "budget", speaker="s2") == []


def test_a_rename_and_new_words_show_at_once_and_deleted_ones_never(owner, spoken, ann):
    assert marked(owner, "budget")
    ann.save("Zoë 1 3, S2 4 6, Zoë 7 9")
    assert [hit.speaker for hit in search(owner, "zoe budget")[0]] == ["Zoë"]
    set_transcript(owner, spoken, captions("Only this."))
    assert "budget" not in str(list(SearchIndex.objects.values()))
    assert (marked(owner, "budget"), marked(owner, "only")) == ([], ["[Only] this."])
    remove_transcript(owner, spoken)
    assert (marked(owner, "only"), SearchIndex.objects.count()) == ([], 0)


def test_names_follow_the_run_that_speaks_for_the_recording(owner, spoken):
    def speakers():
        return [hit.speaker for hit in search(owner, "budget")[0]]

    assert speakers() == ["S1"]
    delete_run(owner, spoken.runs.get())
    assert speakers() == [None]
    import_run(owner, spoken, "Other", ContentFile(b"1\t3\tAnn\n", "other.txt"))
    assert speakers() == ["Ann"]


def test_a_change_while_indexing_is_not_lost(owner, spoken, monkeypatch):
    sentences = indexing._sentences

    def change_meanwhile(paragraphs):
        monkeypatch.undo()
        set_transcript(owner, spoken, captions("Only this."))
        return sentences(paragraphs)

    monkeypatch.setattr(indexing, "_sentences", change_meanwhile)
    assert marked(owner, "budget") == []
    assert marked(owner, "only") == ["[Only] this."]


def test_workers_fill_the_index_of_older_transcripts(spoken):
    SearchIndex.objects.all().delete()
    housekeeping.send(None)
    assert " budget" in SearchIndex.objects.get().lines


def test_strangers_and_blind_reviewers_find_nothing(owner, spoken, stranger, reviewer):
    assert marked(reviewer, "budget")
    ask_blind_pass(owner, spoken, reviewer)
    assert marked(stranger, "budget") == marked(reviewer, "budget") == []


def test_the_api_pages_through_recordings_newest_first(owner, spoken, make_labelled, ann):
    set_transcript(owner, make_labelled(name="later.wav"), captions("No.", "The budget again."))
    first, second = (ann.get("/search", q="budget", limit=1, offset=offset) for offset in (0, 1))
    assert (first["more"], second["more"]) == (True, False)
    (hit,) = first["items"]
    assert (hit["recording_name"], hit["speaker"], hit["start"]) == ("later.wav", "S2", 4)
    assert 4 < hit["time"] < 6 and hit["url"].endswith(f"/recordings/{hit['recording']}/#t={hit['time']}")
    assert second["items"][0]["recording"] == str(spoken.id)
    assert ann.send("get", "/search", q="x" * 201).status_code == 422


def test_the_page_keeps_words_as_text(owner, labelled, site):
    set_transcript(owner, labelled, captions("Type &lt;b&gt;budget &amp; go."))
    page = site.open("search", q="budget").text
    assert "<mark>&lt;b&gt;budget</mark> &amp; go." in page and f"/recordings/{labelled.id}/#t=1." in page

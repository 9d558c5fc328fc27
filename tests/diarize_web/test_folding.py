import pytest

from diarize_web.folding import fold


@pytest.mark.parametrize(
    "spellings",
    [
        ["Émile", "e\u0301mile", "EMILE", "ｅｍｉｌｅ"],
        ["Straße", "STRASSE"],
        ["İstanbul", "ISTANBUL", "ıstanbul"],
        ["Łódź", "lodz"],
        ["ΟΔΌΣ", "οδος"],
        ["مُحَمَّد", "محمد"],
    ],
)
def test_case_and_accents_do_not_matter(spellings):
    assert len({fold(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(("word", "other"), [("かき", "かぎ"), ("कम", "काम"), ("하", "한")])
def test_a_mark_that_makes_another_letter_is_kept(word, other):
    assert fold(word) not in fold(other)


def test_names_are_found_and_sorted_folded(caller, owner, project):
    api = caller(owner)
    for name in ("Zed", "alpha", "a z", "100%"):
        api.post("/projects", name=name)
    api.send("patch", f"/projects/{project.id}", name="Émile")

    def found(search):
        return [one["name"] for one in api.get("/projects", search=search)["items"]]

    assert found("") == ["100%", "a z", "alpha", "Émile", "owner's recordings", "Zed"]
    assert (found("éMI"), found("emi"), found("%")) == (["Émile"], ["Émile"], ["100%"])

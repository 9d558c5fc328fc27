import pytest

from diarize_web.runs.scores import scores_of


def test_a_revision_is_scored_against_a_run_either_way_round(ann, labelled):
    revision, run = ann.save("Ann 1 3, Ann 4 5, Ann 7 9, Bob 10 13"), str(labelled.runs.get().id)
    compared = ann.get("{}/comparison", first=revision, second=run)
    # Of 8 s, 3 are missed and 1 confused, and 1 is added. 4 s agree, out of 8 and 6.
    assert compared["scores"]["der"] == 62.5
    assert compared["agreement"] == pytest.approx(100 * 4 / 7)
    assert compared["agreement"] == ann.get("{}/comparison", first=run, second=revision)["agreement"]
    assert [tuple(one.values()) for one in compared["differences"]] == [
        (4, 5, "confusion"),
        (5, 6, "false_alarm"),
        (10, 13, "missed"),
    ]


def test_a_revision_becomes_the_reference_and_the_scores_follow(ann, labelled):
    revision = ann.save("Ann 1 3, Bob 4 6, Ann 7 11")
    assert ann.send("get", "{}/comparison", first="reference", second="head").status_code == 404
    assert ann.post(f"/revisions/{revision}/reference").status_code == 201
    assert ann.get("{}/comparison", first="reference", second="head")["scores"]["der"] == 0
    [scores] = scores_of(labelled.runs.all()).values()
    assert scores.der == 25


def test_a_reference_that_was_replaced_can_be_brought_back_with_its_regions(ann, labelled):
    labelled.references.create(
        name="part", turns=[[1000, 3000, "Ann"]], scope="uem", uem=[[0, 3500]], region=[[0, 3500]]
    )
    ann.post(f"/revisions/{ann.save('Bob 4 6')}/reference")
    [earlier] = ann.get("{}/earlier-references")
    restored = ann.post(f"{{}}/earlier-references/{earlier['id']}/restore").json()
    assert (restored["name"], restored["scored"]) == ("part", [[0, 3.5]])
    assert ann.labels(of="reference")["turns"] == [{"start": 1, "end": 3, "speaker": "Ann"}]


def test_a_partial_reference_is_scored_on_its_part(ann, labelled):
    labelled.references.create(name="part", turns=[[1000, 3000, "Ann"]], region=[[0, 3500]])
    assert ann.get("{}/comparison", first="reference", second="current")["scores"]["der"] == 0


def test_another_recordings_labels_are_not_found(ann, make_labelled):
    other = make_labelled().runs.get()
    assert ann.send("get", "{}/comparison", first="current", second=other.id).status_code == 404

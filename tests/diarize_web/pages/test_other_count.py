from tests.fixtures.review import add_run


def test_a_close_call_offers_the_other_count_in_one_click(site, labelled):
    page = f"/recordings/{labelled.id}/"
    sure = add_run(labelled, "fused", "S1 0 2", details={"other_count": None})
    assert "close call" not in site.client.get(page).text
    site.send("run-recount", sure.id)
    assert not labelled.runs.filter(state="queued")

    unsure = add_run(labelled, "fused", "S1 0 2", details={"other_count": 2}, options={"without_voice_network": True})
    assert "Try 2 speakers" in site.client.get(page).text
    site.send("run-recount", unsure.id)
    options = labelled.runs.get(state="queued").options
    assert (options["speakers"], options["without_voice_network"]) == (2, True)

from clustering.methods.registry import METHODS


def test_one_click_gives_the_sample_with_its_words_its_reference_and_every_method(site, project):
    response = site.send("sample", project.id)
    recording = project.recordings.get()
    assert "This sample is synthetic" in response.text
    assert len(recording.reference.diarization.speakers) == 3
    assert recording.transcript.word_count > 250
    assert [run.method for run in recording.runs.all()] == list(METHODS)

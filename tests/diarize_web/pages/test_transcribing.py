import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from diarize_web.transcripts.models import Transcription
from tests.fixtures.words import add_file, retype, said, whisper_json, words_in

WORDS = whisper_json("Zoë 1 3 Shall we begin?", "Max 4 6 Yes, <b>now</b>.", "Zoë 7 9 Good.")


def test_the_upload_page_follows_the_projects_setting(site, project):
    assert 'name="transcribe" checked' in site.open("upload", project.id).text
    site.send("project-settings", project.id, name=project.name)
    assert 'name="transcribe" checked' not in site.open("upload", project.id).text


def test_the_page_says_how_a_transcription_is_getting_on(site, labelled):
    site.send("transcription-start", labelled.id, language="de", terms="Zoë, Max")
    assert Transcription.objects.get().terms == ["Zoë", "Max"]
    assert "No worker that takes transcripts" in site.open("recording", labelled.id).text
    Transcription.objects.update(state="running", download_bytes=900 << 20, progress=0.4)
    assert "downloading the model, 900.0\xa0MB: 40%" in site.open("recording-progress", labelled.id).text
    Transcription.objects.update(state="failed", error="Get the model.")
    assert "Get the model." in site.open("recording", labelled.id).text
    site.send("transcription-retry", labelled.id)
    assert Transcription.objects.get().state == "queued"


def test_the_history_shows_who_changed_what_and_undoes_it(site, ann, bob, labelled):
    site.send("transcript-add", labelled.id, file=ContentFile(WORDS, "words.json"))
    before = words_in(ann, 1)
    saved = retype(ann, before, "Yes, <i>later</i>.").json()
    retype(bob, before, "Yes, never.")
    page = site.open("words-history", labelled.id).text
    assert ("&lt;i&gt;later" in page, "<i>" in page, "Not made" in page) == (True, False, True)
    site.send("correction-undo", saved["id"])
    assert said(ann)[1] == "S2: Yes, <b>now</b>."


@pytest.mark.parametrize(("answer", "status"), [("keep", 200), ("delete", 404)])
def test_deleting_the_audio_asks_about_the_transcript(site, ann, labelled, answer, status):
    add_file(ann, WORDS)
    assert "Keep the transcript" in site.open("recording-settings", labelled.id).text
    site.send("recording-delete-audio", labelled.id, transcript=answer)
    assert ann.send("get", "{}/transcript").status_code == status


def test_in_a_browser_each_part_brings_its_own_transcript(page, project, duet):
    page.goto(f"/projects/{project.id}/upload/")
    files = {"a.wav": duet.read_bytes(), "a.json": WORDS, "b.wav": duet.read_bytes(), "b.json": WORDS}
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    page.get_by_label("Parts of one recording").check()
    expect(page.get_by_text("with the transcript b.json")).to_be_visible()
    page.locator("#send").click()
    page.wait_for_url("**/recordings/**")
    assert project.recordings.get().transcript.word_count == 12


def test_in_a_browser_a_dropped_transcript_is_attached_and_the_rest_are_transcribed(page, project, duet):
    project.default_methods = ["edsc"]
    project.save()
    page.goto(f"/projects/{project.id}/upload/")
    files = {"board.wav": duet.read_bytes(), "board.json": WORDS, "other.wav": duet.read_bytes() + b"\0\0"}
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_text("with the transcript board.json")).to_be_visible()
    page.get_by_label("Language").select_option("German")
    page.locator("#send").click()
    expect(page.get_by_text("6 words")).to_be_visible()
    assert [(job.recording.name, job.language) for job in Transcription.objects.all()] == [("other.wav", "de")]
    assert project.recordings.get(name="board.wav").reference is None

    page.get_by_label("Select all on this page").check()
    page.get_by_role("button", name="Transcribe").click()
    page.locator("#transcribe").get_by_role("button", name="Transcribe").click()
    expect(page.get_by_text("2 passed over")).to_be_visible()

    page.get_by_role("link", name="board.wav").click()
    page.get_by_role("button", name="Use these names").click()
    expect(page.locator("#transcript")).to_contain_text("Zoë")

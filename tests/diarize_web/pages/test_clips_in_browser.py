import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

OVERLAPPING = b"start,end,speaker\n1,5,Ann\n4,6,Bob\n7,7.5,Ann\n"


def test_the_dialog_downloads_clips_and_labels_with_their_own_options(upload, page):
    recording = upload(methods=[], reference=SimpleUploadedFile("duet.csv", OVERLAPPING))
    page.goto(f"/recordings/{recording.id}/")
    page.get_by_role("button", name="Download").click()
    page.get_by_text("Options for labels and clips").click()
    page.get_by_label("Where people talk at once").select_option("separate")
    page.get_by_label("Shortest clip").fill("1")
    with page.expect_download() as clips:
        page.get_by_role("link", name="Download the clips").click()
    rows = map(json.loads, zipfile.ZipFile(clips.value.path()).read("manifest.jsonl").splitlines())
    assert [(row["duration"], row["separated"]) for row in rows] == [(4, True), (2, True)]
    with page.expect_download() as labels:
        page.get_by_role("link", name="Download the labels").click()
    assert labels.value.path().read_text().count("SPEAKER") == 3

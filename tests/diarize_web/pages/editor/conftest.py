import pytest
from django.core.files import File
from playwright.sync_api import expect

from clustering.timeline import Diarization, Turn
from diarize_web.jobs.models import State
from diarize_web.recordings.intake import new_recording
from diarize_web.recordings.preparation import prepare
from diarize_web.review.labels import working_labels
from diarize_web.runs.models import Run, stored_labels

TURNS = [(1000, 3000, "S1", 0.95), (4000, 6000, "S1", 0.3), (7000, 9000, "S1", 0.9), (10000, 12000, "S2", 0.4)]


@pytest.fixture
def add_run():
    def add(recording, turns, method="fused"):
        labels = stored_labels(Diarization(Turn(*turn) for turn in turns))
        return Run.objects.create(recording=recording, method=method, state=State.FINISHED, **labels)

    return add


@pytest.fixture
def recording(owner, project, duet, add_run):
    """Thirteen seconds, with TURNS as its only run."""
    with duet.open("rb") as file, new_recording(owner, project, [File(file, duet.name)]) as recording:
        add_run(recording, TURNS)
    prepare(recording, lambda fraction: None)
    return recording


class Editor:
    """The editor as one person has it open."""

    def __init__(self, page, user, recording):
        self.page, self.user, self.recording = page, user, recording
        self.selection, self.message, self.save_state = map(page.locator, ["#selection", "#message", "#save-state"])

    def open(self, query=""):
        self.page.goto(f"/recordings/{self.recording.id}/correct/{query}")
        self.page.wait_for_selector("#editor[data-ready]")
        return self

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def saved(self):
        """Save now, and give the turns that the server then has."""
        self.press("Control+s")
        expect(self.save_state).to_have_text("Saved")
        return self.stored()

    def stored(self):
        return [(t.start_ms, t.end_ms, t.speaker) for t in working_labels(self.user, self.recording).diarization]

    def stage(self, expression):
        """Evaluate an expression of `player` and `timeline`."""
        module = "await import('/static/diarize_web/stage.js')"
        return self.page.evaluate(f"async () => {{ const {{ player, timeline }} = {module}; return {expression}; }}")

    def point(self, seconds, row):
        """Where on the screen a moment of a row is. Rows count from 0, through all lanes."""
        start, end = self.stage("timeline.view")
        area = self.page.locator(".timeline-area").bounding_box()
        label = self.page.locator(".row-title").nth(row).bounding_box()
        return area["x"] + area["width"] * (seconds - start) / (end - start), label["y"] + label["height"] / 2

    def drag(self, start, end):
        self.page.mouse.move(*self.point(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(*end), steps=3)
        self.page.mouse.up()


@pytest.fixture
def open_editor(open_page, recording):
    def editor_of(user, query="", **options):
        page = open_page(user, **options)
        page.on("dialog", lambda dialog: dialog.accept())
        return Editor(page, user, recording).open(query)

    return editor_of


@pytest.fixture
def editor(open_editor, reviewer):
    return open_editor(reviewer)

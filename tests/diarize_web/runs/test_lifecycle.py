import pytest
import soundfile
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from diarize_web.jobs.models import State
from diarize_web.operations.uploading import PartlyRefused
from diarize_web.recordings.deletion import delete_audio
from diarize_web.recordings.models import Recording
from diarize_web.recordings.references import remove_reference
from diarize_web.refusals import Conflict, Forbidden, Invalid, NotFound
from diarize_web.runs import lifecycle
from diarize_web.runs.choices import Choice, set_default_methods
from diarize_web.runs.models import Run
from tests.fixtures.jobs import DUET_RTTM


def test_an_upload_starts_the_projects_default_methods(upload, owner, project):
    assert [run.method for run in upload(methods=None).runs.all()] == ["fused", "hmm", "edsc", "mgsc"]
    with pytest.raises(Invalid, match="magic"):
        set_default_methods(owner, project, ["magic"])
    set_default_methods(owner, project, ["mgsc", "mgsc"])
    assert [(run.method, run.options["speakers"]) for run in upload(methods=None, speakers=3).runs.all()] == [
        ("mgsc", 3)
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        {"methods": ["magic"]},
        {"speakers": 0},
        {"options": {"edsc": {"colour": 1}}},
        {"options": {"hmm": {"speakers": 2}}},
        {"on_reference_segments": True},
        {"with_reference_count": True},
        {"on_reference_segments": True, "methods": ["fused"], "reference": ContentFile(DUET_RTTM, "duet.rttm")},
        {"reference_options": {"uem": ContentFile(b"duet 1 0 5", "duet.uem")}},
    ],
)
def test_a_wrong_choice_is_refused_before_anything_is_stored(upload, wrong):
    with pytest.raises(Invalid):
        upload(**wrong)
    assert not Recording.objects.exists()


def test_a_bad_reference_is_refused_but_the_recording_is_kept(upload):
    with pytest.raises(PartlyRefused, match="line 2") as refusal:
        upload(reference=ContentFile(DUET_RTTM.replace(b" 4 2 ", b" four 2 "), "duet.rttm"))
    assert refusal.value.recording.runs.get().state == State.QUEUED


def test_a_run_that_needs_a_refused_reference_is_not_started_without_it(upload):
    with pytest.raises(PartlyRefused, match="edsc was not started") as refusal:
        upload(methods=["hmm", "edsc"], reference=ContentFile(b"SPEAKER x", "a.rttm"), on_reference_segments=True)
    assert [run.method for run in refusal.value.recording.runs.all()] == ["hmm"]


def test_a_broken_uem_is_refused_alone(upload):
    uem = ContentFile(b"duet 1 soon later", "duet.uem")
    with pytest.raises(PartlyRefused, match=r"duet\.uem.*without the UEM") as refusal:
        upload(reference=ContentFile(DUET_RTTM, "duet.rttm"), reference_options={"uem": uem})
    assert refusal.value.recording.reference.diarization.speakers == ["Ann", "Bob"]


def test_a_queued_run_hears_the_channels_that_it_says(upload, run_jobs, owner):
    lifecycle.choose_channels(owner, upload(), [2])
    run_jobs()
    assert [(run.title, run.state) for run in Run.objects.all()] == [
        ("EDSC", State.FINISHED),
        ("EDSC, channel 2", State.NOT_APPLICABLE),
    ]


def test_reference_segments_go_to_the_methods_that_take_them(upload, run_jobs):
    reference = ContentFile(DUET_RTTM, "duet.rttm")
    recording = upload(methods=["hmm", "edsc"], reference=reference, on_reference_segments=True)
    recording.runs.get(method="hmm", on_reference_segments=False).delete()
    run_jobs()
    assert recording.runs.get().turns == [
        [1000, 3000, "S1"],
        [4000, 6000, "S2"],
        [7000, 9000, "S1"],
        [10000, 12000, "S2"],
    ]


def test_a_method_that_cannot_apply_says_why_and_the_others_run(upload, run_jobs, duet, tmp_path):
    samples, rate = soundfile.read(duet)
    soundfile.write(tmp_path / "mono.wav", samples.mean(axis=1), rate)
    recording = upload(tmp_path / "mono.wav", methods=["edsc", "mgsc"])
    run_jobs()
    edsc, mgsc = recording.runs.all()
    assert (edsc.state, mgsc.state) == (State.NOT_APPLICABLE, State.FINISHED)
    assert "channel" in edsc.error


def test_retrying_prepares_again_a_recording_that_could_not_be(upload, run_jobs, owner, duet):
    recording = upload()
    original = recording.originals.get().file.name
    default_storage.delete(original)
    run_jobs()
    run = recording.runs.get()
    assert (run.state, "missing" in run.error) == (State.FAILED, True)
    default_storage.save(original, ContentFile(duet.read_bytes()))
    lifecycle.retry_run(owner, run)
    run_jobs()
    assert recording.runs.values_list("state", "error").get() == (State.FINISHED, "")
    assert Recording.objects.get().is_playable


def test_a_finished_run_is_never_changed_but_can_be_run_again(upload, run_jobs, owner):
    recording = upload(speakers=2)
    run_jobs()
    run = recording.runs.get()
    for change in (lifecycle.cancel_run, lifecycle.retry_run):
        with pytest.raises(Conflict):
            change(owner, run)
    again = lifecycle.run_again(owner, run)
    assert (again.id != run.id, again.options, again.state) == (True, run.options, State.QUEUED)


def test_runs_are_controlled_by_reviewers_who_may_see_them(upload, reviewer, viewer, stranger):
    run = upload().runs.get()
    with pytest.raises(Forbidden):
        lifecycle.delete_run(reviewer, run)
    run.recording.hidden_from.add(reviewer)
    for user, refusal in ((viewer, Forbidden), (reviewer, Forbidden), (stranger, NotFound)):
        for action in (lifecycle.cancel_run, lifecycle.retry_run, lifecycle.run_again, lifecycle.delete_run):
            with pytest.raises(refusal):
                action(user, run)


def test_a_bulk_run_passes_over_what_it_cannot_use(upload, owner, viewer):
    labelled, bare, muted = upload(reference=ContentFile(DUET_RTTM, "duet.rttm")), upload(), upload()
    delete_audio(owner, muted)
    everything = [labelled, bare, muted]
    runs, problems = lifecycle.start_runs(owner, everything, [Choice("mgsc")])
    assert ({run.recording for run in runs}, "audio has been deleted" in problems[0]) == ({labelled, bare}, True)
    runs, problems = lifecycle.start_runs(owner, everything, [Choice("mgsc", with_reference_count=True)])
    assert ([(run.recording, run.options["speakers"]) for run in runs], len(problems)) == ([(labelled, 2)], 2)
    with pytest.raises(Forbidden):
        lifecycle.start_runs(viewer, everything, [Choice("mgsc")])


def test_other_channels_are_prepared_and_run_afresh(upload, run_jobs, owner):
    recording = upload()
    run_jobs()
    lifecycle.choose_channels(owner, Recording.objects.get(), [1])
    run_jobs()
    assert [run.state for run in Run.objects.all()] == [State.FINISHED, State.NOT_APPLICABLE]
    recording.refresh_from_db()
    assert (recording.is_playable, recording.channels_kind) == (True, "mono")


def test_runs_on_the_references_segments_are_repeated_as_such(upload, owner):
    recording = upload(reference=ContentFile(DUET_RTTM, "duet.rttm"))
    lifecycle.start_run(owner, recording, "edsc", on_reference_segments=True)
    assert [run.on_reference_segments for run in lifecycle.choose_channels(owner, recording, [])] == [False, True]
    remove_reference(owner, recording)
    lifecycle.run_all_again(owner, recording)
    assert [run.on_reference_segments for run in recording.runs.all()[4:]] == [False]

from django.urls import path

from diarize_web.pages.review import blind, compare, history, people, workflow

RECORDING = "recordings/<uuid:recording_id>/"
REVISION = "revisions/<uuid:revision_id>/"

urlpatterns = [
    path("queue/", workflow.queue, name="queue"),
    path(RECORDING + "assign/", workflow.assign, name="review-assign"),
    path(RECORDING + "start-review/", workflow.start, name="review-start"),
    path(RECORDING + "approve/", workflow.approve, name="review-approve"),
    path(RECORDING + "request-changes/", workflow.request_changes, name="review-request-changes"),
    path(RECORDING + "comments/", workflow.comments, name="comments"),
    path(RECORDING + "history/", history.history, name="history"),
    path(REVISION, history.revision, name="revision"),
    path(REVISION + "restore/", history.restore, name="revision-restore"),
    path(REVISION + "combine/", history.combine, name="revision-combine"),
    path(REVISION + "reference/", history.reference, name="revision-reference"),
    path(RECORDING + "compare/", compare.compare, name="compare"),
    path(RECORDING + "blind-pass/", blind.ask, name="blind-ask"),
    path(RECORDING + "blind-pass/finish/", blind.finish, name="blind-finish"),
    path(RECORDING + "blind-pass/compare/", blind.compare, name="blind-compare"),
    path("blind-passes/<uuid:pass_id>/cancel/", blind.cancel, name="blind-cancel"),
    path("projects/<uuid:project_id>/people/", people.people, name="people"),
    path("projects/<uuid:project_id>/people/remember/", people.remember, name="people-remember"),
    path("people/<uuid:person_id>/delete/", people.delete, name="person-delete"),
]

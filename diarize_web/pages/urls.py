from django.urls import include, path

from diarize_web.pages import (
    accounts,
    editor,
    join,
    manual,
    members,
    projects,
    recording,
    recording_list,
    recording_settings,
    results,
    runs,
    search,
    status,
    tokens,
    upload,
)

PROJECT = "projects/<uuid:project_id>/"
RECORDING = "recordings/<uuid:recording_id>/"

urlpatterns = [
    path("", projects.home, name="home"),
    path("help/", manual.manual, name="manual"),
    path("help/<slug:chapter>/", manual.manual, name="manual"),
    path("search/", search.search_page, name="search"),
    # Accounts
    path("join/<key>/", join.invitation, name="invitation"),
    path("reset/<key>/", join.password_reset, name="password-reset"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<uuid:token_id>/revoke/", tokens.revoke, name="token-revoke"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:user_id>/", accounts.change, name="account-change"),
    path("status/", status.status, name="status"),
    # Projects
    path("projects/", projects.projects, name="projects"),
    path(PROJECT, recording_list.recording_list, name="project"),
    path(PROJECT + "run/", recording_list.run_many, name="project-run"),
    path(PROJECT + "assign/", recording_list.assign_many, name="project-assign"),
    path(PROJECT + "upload/", upload.upload, name="upload"),
    path(PROJECT + "sample/", upload.sample, name="sample"),
    path(PROJECT + "results/", results.results_page, name="results"),
    path(PROJECT + "import/", projects.import_labels, name="project-import"),
    path(PROJECT + "settings/", projects.settings, name="project-settings"),
    path(PROJECT + "delete/", projects.delete, name="project-delete"),
    path(PROJECT + "members/", members.members, name="members"),
    path(PROJECT + "members/<int:user_id>/role/", members.change_role, name="member-role"),
    path(PROJECT + "members/<int:user_id>/remove/", members.remove, name="member-remove"),
    path(PROJECT + "invitations/<uuid:invitation_id>/revoke/", members.revoke, name="invitation-revoke"),
    # Recordings
    path(RECORDING, recording.recording_page, name="recording"),
    path(RECORDING + "progress/", recording.progress, name="recording-progress"),
    path(RECORDING + "settings/", recording_settings.settings, name="recording-settings"),
    path(RECORDING + "channels/", recording_settings.channels, name="recording-channels"),
    path(RECORDING + "reference/", recording_settings.add_reference, name="reference-add"),
    path(RECORDING + "reference/scope/", recording_settings.rescope, name="reference-scope"),
    path(RECORDING + "reference/encoding/", recording_settings.choose_encoding, name="reference-encoding"),
    path(RECORDING + "reference/tiers/", recording_settings.choose_tiers, name="reference-tiers"),
    path(RECORDING + "reference/<uuid:reference_id>/", recording_settings.restore_reference, name="reference-restore"),
    path(RECORDING + "reference/remove/", recording_settings.remove_reference, name="reference-remove"),
    path(RECORDING + "delete-audio/", recording_settings.delete_audio, name="recording-delete-audio"),
    path(RECORDING + "delete/", recording_settings.delete, name="recording-delete"),
    # Runs
    path(RECORDING + "run/", runs.start, name="run-start"),
    path(RECORDING + "import/", recording_settings.import_labels, name="run-import"),
    path(RECORDING + "cancel/", runs.act_on_all, {"action": "cancel"}, name="recording-cancel"),
    path(RECORDING + "retry/", runs.act_on_all, {"action": "retry"}, name="recording-retry"),
    path(RECORDING + "again/", runs.act_on_all, {"action": "again"}, name="recording-again"),
    path("runs/<uuid:run_id>/explanation/", recording.explanation, name="run-explanation"),
    *(path(f"runs/<uuid:run_id>/{name}/", runs.act, {"action": name}, name=f"run-{name}") for name in runs.ACTIONS),
    # Correcting
    path(RECORDING + "correct/", editor.correct, name="correct"),
    path("", include("diarize_web.pages.review.urls")),
]

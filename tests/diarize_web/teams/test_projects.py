import pytest

from diarize_web.refusals import Conflict, Forbidden, Invalid, NotFound
from diarize_web.teams import projects
from diarize_web.teams.access import get_project, has_role, require_role, role_in
from diarize_web.teams.models import Project, Role


def test_everyone_owns_a_personal_project_and_sees_no_other(project, stranger, administrator):
    for user in (stranger, administrator):
        assert list(Project.objects.visible_to(user)) == [user.personal_project]
        assert role_in(user, user.personal_project) == Role.OWNER
        with pytest.raises(NotFound):
            get_project(user, project.id)


def test_each_role_includes_the_lower_ones(project, owner, reviewer, viewer, stranger):
    held = [[role for role in Role if has_role(user, project, role)] for user in (owner, reviewer, viewer, stranger)]
    assert held == [["owner", "reviewer", "viewer"], ["reviewer", "viewer"], ["viewer"], []]


def test_a_member_is_told_why_and_a_stranger_is_told_nothing(project, viewer, stranger):
    with pytest.raises(Forbidden, match="reviewers and owners"):
        require_role(viewer, project, Role.REVIEWER)
    with pytest.raises(NotFound):
        require_role(stranger, project, Role.VIEWER)


def test_the_last_owner_stays_until_there_is_another(project, owner, reviewer):
    with pytest.raises(Conflict):
        projects.set_role(owner, project, owner, "viewer")
    with pytest.raises(Conflict):
        projects.remove_member(owner, project, owner)
    projects.set_role(owner, project, reviewer, "owner")
    projects.remove_member(owner, project, owner)
    assert (role_in(owner, project), role_in(reviewer, project)) == (None, Role.OWNER)


def test_members_may_leave_but_not_remove_or_promote(project, reviewer, viewer):
    with pytest.raises(Forbidden):
        projects.remove_member(reviewer, project, viewer)
    with pytest.raises(Forbidden):
        projects.set_role(reviewer, project, reviewer, "owner")
    projects.remove_member(viewer, project, viewer)
    assert role_in(viewer, project) is None


def test_a_personal_project_keeps_its_person(owner, stranger):
    personal = owner.personal_project
    personal.memberships.create(user=stranger, role=Role.OWNER)
    with pytest.raises(Conflict):
        projects.remove_member(stranger, personal, owner)
    with pytest.raises(Conflict):
        projects.delete_project(owner, personal)


@pytest.mark.parametrize("name", ["", "  ", "x" * 201, "a\0b"])
def test_a_name_that_cannot_be_stored_is_refused(owner, name):
    with pytest.raises(Invalid):
        projects.create_project(owner, name)

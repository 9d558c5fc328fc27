from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from diarize_web.operations.corpus import import_corpus
from diarize_web.operations.locks import one_at_a_time
from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.runs.choices import parse_methods
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.projects import create_project


class Command(Operation):
    help = "Add a folder of recordings to a project, with the labels beside each. It can be run again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--project", required=True, metavar="NAME", help="made if there is none")
        parser.add_argument("--user", help="who uploads: by default the project's owner, or else the administrator")
        parser.add_argument("--methods", help="comma-separated, or 'none'; by default the project's")

    @one_at_a_time("import")  # or each would miss what the other is adding, and add it again
    def handle(self, *, folder: Path, project: str, user: str | None, methods: str | None, **options: Any) -> None:
        if not folder.is_dir():
            raise CommandError(f"{folder} is not a folder.")
        migrate()
        verdicts: Counter[str] = Counter()
        names = parse_methods(methods or "")
        uploader, target = _destination(project, user)
        self.stdout.write(f"Importing into {target}, as {uploader}.")
        for outcome in import_corpus(uploader, target, folder, names):
            verdicts[outcome.verdict] += 1
            stream = self.stderr if outcome.verdict == "failed" else self.stdout
            stream.write(f"{outcome.name}: {outcome.verdict}. {outcome.cause}".strip())
        summary = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "The folder has no files"
        if verdicts["failed"]:
            raise CommandError(f"{summary}.")
        self.stdout.write(f"{summary}.")


def _destination(name: str, username: str | None) -> tuple[User, Project]:
    user = User.objects.filter(username__iexact=username).first() if username else None
    if username and user is None:
        raise CommandError(f"There is no account called {username!r}.")
    projects = list((Project.objects.visible_to(user) if user else Project.objects).filter(name=name.strip()))
    if len(projects) > 1:
        raise CommandError(f"Several projects are called {name!r}. Say whose with --user, or rename one.")
    if projects:
        return user or projects[0].memberships.filter(role=Role.OWNER).earliest("id").user, projects[0]
    user = user or _default_owner()
    return user, create_project(user, name)


def _default_owner() -> User:
    accounts = User.objects.filter(is_active=True).order_by("-is_superuser", "id")[:2]
    if not accounts:
        raise CommandError("There is no account yet. Make one in the browser, or with: token USERNAME --create")
    if len(accounts) > 1 and not accounts[0].is_superuser:
        raise CommandError("Say with --user who is to own the new project.")
    return accounts[0]

"""The `diarize` command."""

from importlib import import_module
from typing import Any

import click

from clustering.errors import DiarizeError
from clustering.version import __version__

COMMANDS = ["run", "score", "sweep", "convert", "clips", "transcript", "models"]


class _Commands(click.Group):
    """Each command is the function of its own name in the module of that name, imported when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DiarizeError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as a command before `| head` should
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(message) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="diarize")
def main() -> None:
    """Find who spoke when in recordings, and score and convert the labels."""

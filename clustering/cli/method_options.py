"""A command-line flag for every option of every method."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from clustering.cli.files import FILE_OR_FOLDER
from clustering.methods.options import Option
from clustering.methods.registry import DEFAULT_METHOD, METHODS, Method

OPTIONS: dict[str, Option] = {}
for _method in METHODS.values():
    OPTIONS |= {option.name: option for option in _method.options.describe() if option.name not in OPTIONS}


def _channel_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise click.BadParameter("give channel numbers with commas between them, such as 1,3.") from None


channels_option = click.option(
    "--channels", type=_channel_numbers, metavar="N,N", help="Use only these, counted from 1 over all tracks."
)


def run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `method`, `segments` and `channels`."""
    method = click.option(
        "--method", type=click.Choice(list(METHODS), case_sensitive=False), default=DEFAULT_METHOD, show_default=True
    )
    segments = click.option(
        "--segments",
        type=FILE_OR_FOLDER,
        metavar="LABELS_OR_DIR",
        help="edsc, mgsc: Cluster the segments of this label file, or of this folder's files, matched by name.",
    )
    return method(segments(channels_option(command)))


def method_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds a keyword for each option, which is None unless its flag is given."""
    for option in reversed(OPTIONS.values()):
        command = click.option(
            option.flag,
            is_flag=option.kind is bool,
            default=None,
            metavar={int: "N", float: "X"}.get(option.kind),
            help=_help(option),
        )(command)
    return command


def given_options(method: Method, flags: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were given, if they are the method's."""
    given = {name: value for name, value in flags.items() if value is not None}
    for name in given:
        if method.name not in (owners := methods_with(name)):
            raise click.UsageError(f"{OPTIONS[name].flag} goes with --method {' or '.join(owners)}, not {method.name}.")
    return given


def methods_with(name: str) -> list[str]:
    return [method.name for method in METHODS.values() if hasattr(method.options, name)]


def _help(option: Option) -> str:
    owners = methods_with(option.name)
    prefix = "" if len(owners) == len(METHODS) else f"{', '.join(owners)}: "
    return prefix + option.help + (f"  [default: {option.default:g}]" if option.default else "")

"""Measure the product and print the tables of the docs. With no SECTION, all are run."""

import subprocess
import sys

import click

from benchmarks import meetings

# Each section is the module of its name, run as a command of its own with these arguments.
SECTIONS = {
    "fused": lambda: [],
    "fused_trials": lambda: [],
    "fused_speed": lambda: [],
    "transcription": lambda: [],
    "transcription_speed": lambda: [],
    "published": lambda: [],
    "speed": lambda: [],
    "batches": lambda: [],
    "scoring": lambda: [meetings.SHARED / "meetings" / "timing"],
    "people": lambda: [],
    "jobs": lambda: [meetings.family("table")[0]],
    "pages": lambda: [],
    "editor": lambda: [],
    "search": lambda: [],
}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(sections: tuple[str, ...]) -> None:
    if not meetings.SHARED.is_dir():
        raise click.ClickException(f"The voices, rooms and recordings are not in {meetings.SHARED}.")
    failed = []
    for name in sections or SECTIONS:
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *SECTIONS[name]()]).returncode:
            failed.append(name)
    if failed:
        raise click.ClickException(f"These sections failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()

import re

from django.core.management import get_commands

from clustering import __version__
from diarize_web.manage import main


def test_help_lists_the_commands_that_people_run(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["diarize-web", "--help"])
    main()
    ours = {name for name, app in get_commands().items() if app.startswith("diarize_web")}
    internal = {"compute", "upgrade_rows"}
    assert set(re.findall(r"^  (\w+)", capsys.readouterr().out, re.MULTILINE)) == ours - internal


def test_the_version_is_the_products(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["diarize-web", "--version"])
    main()
    assert capsys.readouterr().out == f"{__version__}\n"

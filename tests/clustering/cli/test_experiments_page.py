"""The manual's commands for the papers' tables, on a short meeting of each kind."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from clustering.cli import main

ROOT = Path(__file__).parents[3]


def test_the_commands_give_the_papers_tables(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/experiments.md").read_text(), re.DOTALL)
    printed = []
    for program, *arguments in map(shlex.split, "".join(blocks).replace("\\\n", "").splitlines()):
        if program == "python":
            subprocess.run([sys.executable, *arguments, "--count", "1", "--minutes", "0.5"], check=True)
        else:
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed.append(result.stdout.splitlines())
    *_, first_paper, table_2, table_1 = printed
    assert re.split(r"  +", first_paper[0])[:5] == ["file", "speakers", "edsc found", "edsc GC", "edsc CH"]
    assert [line.split()[0] for line in first_paper[1:4]] == ["pair-000", "MEAN", "TOTAL"]
    assert float(first_paper[2].split()[1]) > 80
    assert "voiced_only=true K" in table_2[0]
    assert r"file & speakers & found & asp & acp & K \\" in table_1

"""The page on adding a model, run as written."""

import re
import shlex
import sys
from pathlib import Path

from lecf_bench.cli import main
from lecf_bench.runs.records import read_record


def test_the_example_reaches_a_leaderboard(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs/new-model.md").read_text(encoding="utf-8")
    code, commands = (re.findall(rf"```{kind}\n(.*?)```", page, re.S) for kind in ("python", "sh"))
    (tmp_path / "my_model.py").write_text("\n".join(code))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for command in "".join(commands).splitlines():
        assert main(shlex.split(command)[1:]) == 0
    assert "| my\\_model:MyModel" in capsys.readouterr().out
    *own, pop = (
        read_record(p)["test"]["recall@20"] for p in sorted(tmp_path.glob("runs/*/*/seed0"))
    )
    assert len(own) == 3
    assert min(own) > 3 * pop

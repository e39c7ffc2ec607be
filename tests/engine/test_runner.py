import subprocess
import sys
from pathlib import Path

import pytest

from tests.engine.scenarios import Run

SEATS = [{"characters": ["king"], "hand": ["manor"], "city": ["temple"]}, {}]


@pytest.mark.parametrize(
    "line",
    [
        "1 end",
        "1 fly",
        "! 1 take_gold",
        "? 1 gold 1",
        "? 1 hand",
        "? 1 city temple+",
        "? 1 characters thief",
        "? 1 score 1",
        "? deck manor",
        "? crown 2",
        "? tax 1",
        "? round 2",
        "? winners 1",
        "? turn 2",
        "? offers 1 take_gold, end",
        "? offers 2 take_gold",
        "? weather fine",
    ],
)
def test_a_wrong_line_fails(line):
    with pytest.raises(AssertionError, match=r"^line 2: "):
        Run({"seats": SEATS, "script": f"? turn 1\n{line}"}).to_end()


def test_the_option_runs_only_that_file_and_shows_what_went_wrong(tmp_path):
    file = tmp_path / "two.toml"
    scenario = '[[scenario]]\nname = "{}"\nseats = [{{}}, {{}}]\nscript = "? 1 gold {}"\n'
    file.write_text(scenario.format("right", 0) + scenario.format("wrong", 5))
    command = [sys.executable, "-m", "pytest", "tests", "--scenarios", file, "-pno:cacheprovider"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert "1 failed, 1 passed in" in run.stdout
    assert "line 1: ? 1 gold 5\nexpected: 5\nfound:    0" in run.stdout

"""The examples and the client guide, run as their pages say."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from citadels.client import Client
from citadels.v1.table_pb2 import END_REASON_FINISHED, MOVER_PLAYER
from tests.examples.pages import ROOT, blocks
from tests.programs import require

NEEDS = {
    "python": [],
    "typescript": ["npm"],
    "ruby": ["ruby", "grpc_tools_ruby_protoc"],
    "java": ["javac", "protoc", "grpc_java_plugin"],
    "go": ["go", "protoc", "protoc-gen-go", "protoc-gen-go-grpc"],
    "grpcurl": ["grpcurl", "jq"],
}
BUILT = "typescript", "ruby", "java", "go"


def run(command, folder=None):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Java's optimising compiler only slows a run this short.
    settings = os.environ | {"PATH": path, "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "example",
    [pytest.param(one, marks=[pytest.mark.slow] if one in BUILT else []) for one in NEEDS],
)
async def test_the_example_plays_and_replays_a_whole_game(server, example):
    folder = ROOT / "clients/examples" / example
    for program in NEEDS[example]:
        require(program)
    if example == "typescript":
        require(str(folder / "node_modules/.bin/tsc"))
    script = dict(zip(NEEDS, blocks("clients/examples/README.md", "sh", server), strict=True))
    shown = run(["sh", "-ec", script[example]], folder)

    game_id, revision = re.search(r"Game (\w+) ended at revision (\d+)\.\n$", shown).groups()
    async with Client(server.address) as client:
        updates = [update async for update in client.replay_game(game_id, perspective="open")]
    assert (len(updates), updates[-1].game.end_reason) == (int(revision), END_REASON_FINISHED)
    assert any(update.action.mover == MOVER_PLAYER for update in updates)
    assert "".join(f"{fact.text}\n" for update in updates for fact in update.facts) in shown


def test_the_guides_python_is_refused_once_and_then_moves(server):
    (program,) = blocks("docs/clients.md", "python", server)
    refusal, move = run([sys.executable, "-c", program]).splitlines()
    assert refusal.startswith("FAILED_PRECONDITION NOT_ON_OFFER ")
    assert move.startswith("Ada choisit")


async def test_the_guides_recipe_plays_a_whole_game_over_http(server, tmp_path):
    require("node")
    (program,) = blocks("docs/clients.md", "js", server)
    (tmp_path / "play.mjs").write_text(program + "console.log(game.id, token);")
    *shown, last = run(["node", "play.mjs"], tmp_path).splitlines()
    game_id, token = last.split()
    async with Client(server.address, token=token) as client:
        updates = [update async for update in client.replay_game(game_id)]
    assert updates[-1].game.end_reason == END_REASON_FINISHED
    told = [fact.text for update in updates for fact in update.facts]
    assert len(shown) > 100
    assert shown == told[-len(shown) :]


@pytest.mark.parametrize(("program", "words"), [("curl", "token"), ("grpcurl", "rpc")])
def test_the_guides_commands_work(server, program, words):
    require(program)
    scripts = blocks("docs/clients.md", "sh", server)
    (script,) = (script for script in scripts if re.search(rf"\b{program}\b", script))
    assert words in run(["sh", "-ec", script])


def test_the_guide_names_only_reasons_that_exist_under_their_codes():
    reasons = (ROOT / "proto/citadels/v1/errors.proto").read_text()
    stated = re.findall(r"// ([A-Z_]+): .*\n(?: +//.*\n)* +ERROR_REASON_(\w+)", reasons)
    codes = {reason: code for code, reason in stated}
    rows = re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", (ROOT / "docs/clients.md").read_text(), re.M)
    named = [(code, reason) for code, cell in rows for reason in re.findall(r"`(\w+)`", cell)]
    assert named
    assert named == [(codes.get(reason), reason) for _, reason in named]


def test_the_readmes_commands_work(server):
    _, commands = blocks("README.md", "sh", server)
    assert "greedy" in run(["sh", "-ec", f"export CITADELS_SERVER={server.address}\n{commands}"])


def test_every_link_between_pages_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "clients/examples/README.md"]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
                assert anchor in anchors, (page, path, anchor)

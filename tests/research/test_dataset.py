import json
import re
import shlex
import sys
from collections import Counter
from contextlib import chdir
from itertools import pairwise

import duckdb
import pyarrow.parquet as pq
import pytest

from citadels import engine
from citadels.cli.app import run
from citadels.cli.records import parquet
from citadels.tables.verify import Verifier
from tests.engine.test_docs import DOCS, blocks
from tests.tables.tables import record_of, sample
from tests.tables.test_records import stopped_at

TABLES = ("games", "seats", "decisions")


def read(folder):
    return [pq.read_table(folder / f"{name}.parquet").to_pylist() for name in TABLES]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    """The folder in which the documented commands ran, with fewer games."""
    folder = tmp_path_factory.mktemp("recipe")
    with chdir(folder):
        for line in blocks("research.md", "sh")[0].replace("1000", "6").splitlines():
            assert run(shlex.split(line)[1:]) == 0
    return folder


@pytest.fixture
def dataset(tmp_path, monkeypatch, capsys):
    """Runs the command on records that it saves as `0.jsonl`, `1.jsonl`..."""
    monkeypatch.chdir(tmp_path)

    def command(*records, names=()):
        for number, record in enumerate(records):
            (tmp_path / f"{number}.jsonl").write_bytes(record)
        files = [f"{number}.jsonl" for number in range(len(records))]
        return run(["dataset", *files, *names, "--out", "out"]), *capsys.readouterr()

    return command


def test_the_documented_question_gets_the_answer_that_the_records_hold(recipe):
    offered, taken, won = Counter(), Counter(), Counter()
    for file in (recipe / "games").iterdir():
        list(verifier := Verifier(file.read_bytes()))
        history = verifier.history
        for before, after in pairwise(history):
            if before.state and before.state.question.kind == "pick":
                move = str(after.event.play.move)
                offered.update(map(str, engine.offers(before.state)))
                taken[move] += 1
                won[move] += before.state.seat in history[-1].outline.winners
    with chdir(recipe):
        answer = duckdb.sql(blocks("research.md", "sql")[0]).fetchall()
    assert {offer: count for offer, count, *_ in answer} == offered
    assert len(answer) == 8
    for offer, count, taken_percent, won_percent in answer:
        assert taken_percent == pytest.approx(100 * taken[offer] / count, abs=0.51)
        assert won_percent == pytest.approx(100 * won[offer] / taken[offer], abs=0.51)


def test_the_tables_agree_with_each_other(recipe):
    games, seats, decisions = read(recipe / "tables")
    assert len(games) == 6
    assert Counter(row["game_id"] for row in decisions) == {g["game_id"]: g["moves"] for g in games}
    for game in games:
        own = [row for row in seats if row["game_id"] == game["game_id"]]
        first = next(row for row in decisions if row["game_id"] == game["game_id"])
        assert [row["seat"] for row in own if row["won"]] == game["winners"]
        assert own[first["seat"] - 1]["first_pick"] == 1
        assert (game["start_time"], first["milliseconds"], own[0]["bot"]) == (None, None, "greedy")
    for row in decisions:
        stems = [offer.removesuffix("*") for offer in row["legal_moves"] if offer.endswith("*")]
        assert row["move"] in row["legal_moves"] or row["move"].startswith(tuple(stems))
        assert row["verb"] != "build" or row["card"] in row["hand"]


def test_the_docs_describe_every_column(recipe):
    page = (DOCS / "research.md").read_text("utf-8")
    for name in TABLES:
        table = page.split(f"| `{name}` | Meaning |")[1].split("\n\n")[0]
        cells = " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE))
        columns = pq.read_schema(recipe / "tables" / f"{name}.parquet").names
        assert sorted(re.findall(r"`(\w+)`", cells)) == sorted(columns)


def test_a_servers_game_keeps_its_names_times_and_movers(dataset, tmp_path):
    assert dataset(record_of(sample()))[0] == 0
    [game], seats, decisions = read(tmp_path / "out")
    result = sample()[-1].state.result
    assert game["end_time"].timestamp() * 1000 == pytest.approx(sample()[-1].at)
    assert [(row["name"], row["bot"]) for row in seats] == [("Ann", None), ("greedy", "greedy")]
    assert [row["score"] for row in seats] == [score.total for score in result.scores]
    first, dealt = decisions[0], sample()[decisions[0]["revision"] - 2].state.at(1)
    assert (first["mover"], first["milliseconds"], first["gold"]) == ("clock", 1000, 2)
    assert (first["hand"], first["characters"], first["turn"]) == (list(dealt.hand), [], None)


def test_a_stopped_game_has_no_scores_and_maybe_no_decisions(dataset, tmp_path):
    assert dataset(record_of(stopped_at(4)))[0] == 0
    [game], seats, decisions = read(tmp_path / "out")
    assert (game["end_reason"], game["winners"], decisions) == ("aborted", [], [])
    assert [(row["score"], row["won"]) for row in seats] == [(None, False)] * 2


def test_a_game_given_twice_counts_once(dataset):
    _, out, _ = dataset(*[record_of(stopped_at(9))] * 2)
    assert "games: 1, seats: 2," in out
    assert "repeat a game's id: 1." in out


def test_games_without_ids_are_named_by_their_seeds(dataset, tmp_path):
    header, rest = record_of(stopped_at(9)).split(b"\n", 1)
    bare = {key: json.loads(header)[key] for key in ("format", "version")}
    dataset(json.dumps(bare).encode() + b"\n" + rest)
    assert read(tmp_path / "out")[0][0]["game_id"] == sample()[0].created.seed_hash[:16]


def test_rows_are_written_as_they_come(dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_IN_A_GROUP", 4)
    dataset(record_of(stopped_at(14)))
    written = pq.read_metadata(tmp_path / "out/decisions.parquet")
    assert [written.row_group(n).num_rows for n in range(written.num_row_groups)] == [4, 4, 1]


@pytest.mark.parametrize(
    ("spoil", "names", "cause"),
    [
        (lambda record: record[:-20], [], "1.jsonl: Line "),
        (lambda record: b"\x89PNG", [], "1.jsonl: "),
        (lambda record: record.replace(b'"game"', b"7", 1), [], "1.jsonl: Line 1"),
        (lambda record: record, ["nowhere.jsonl"], "nowhere.jsonl: No such file"),
        (lambda record: record, ["out"], "out: the folder has no .jsonl file."),
    ],
)
def test_a_mistake_is_named_and_leaves_the_old_tables(dataset, tmp_path, spoil, names, cause):
    dataset(record_of(stopped_at(6)))
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    good = record_of(stopped_at(9))
    status, out, err = dataset(good, spoil(good), names=names)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert {file: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before


def test_without_the_extra_the_command_says_what_to_install(dataset, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert 'its extra "data"' in dataset(b"")[2]

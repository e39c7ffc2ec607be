import dataclasses
import doctest
import hashlib
import json
import re
import textwrap
import tomllib
from collections import Counter
from pathlib import Path

import msgspec

from citadels.engine import (
    EDITIONS,
    Game,
    Position,
    SeatPosition,
    SeededChance,
    Setup,
    mix,
    read_position,
    seed_hash,
    start,
)
from citadels.engine.cards.districts import gains
from citadels.engine.setup import dealing, legality
from tests.engine.scenarios import Run

DOCS = Path(__file__).parents[2] / "docs"
SEED, ENTROPIES = bytes(range(32)), [b"alice", b"", "é".encode()]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


def vectors():
    table = (DOCS / "records.md").read_text("utf-8").split("## Test vectors")[1]
    return re.findall(r"\| `([^`]*)` \|$", table, re.MULTILINE)


def line(values):
    return " ".join(map(str, values))


def test_the_examples_run_as_shown():
    outcome = doctest.testfile(str(DOCS / "engine.md"), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, 19)


def test_an_event_is_stored_as_shown():
    game = Game.create(Position(seats=(SeatPosition(characters=("king",)), SeatPosition())))
    assert msgspec.json.decode(msgspec.json.encode(game.play("take_gold"))) == json.loads(
        blocks("engine.md", "json")[0]
    )


def test_the_position_reaches_the_magistrates_question_and_the_scenario_passes():
    (position,), (scenarios,) = blocks("engine.md", "toml"), blocks("../CONTRIBUTING.md", "toml")
    game = Game.create(read_position(position))
    for move in ("warrant king thief bishop", "take_gold", "end", "take_gold", "build manor"):
        game.play(move)
    assert game.view().prompt.kind == "warrant"
    Run(tomllib.loads(scenarios)["scenario"][0]).to_end()


def test_the_new_card_works_with_nothing_but_its_class(monkeypatch):
    names = dict(vars(gains))
    exec(blocks("../CONTRIBUTING.md", "python")[0], names)
    districts = {**EDITIONS["2016"].districts, "granary": names["Granary"]()}
    for module in (dealing, legality):
        edition = dataclasses.replace(EDITIONS["2016"], districts=districts)
        monkeypatch.setattr(module, "EDITIONS", {"2016": edition})
    seats = [{"characters": ["king", "bishop"], "hand": ["church"], "city": ["granary"]}, {}]
    script = "1 take_gold\n1 build church\n1 end\n? 1 gold 0\n1 take_gold\n1 end\n? 1 gold 3"
    Run({"seats": seats, "script": script}).to_end()


def test_the_engine_gives_the_test_vectors():
    key = mix(SEED, ENTROPIES)
    zero, one = SeededChance(key, 0), SeededChance(key, 1)
    event, state = start(Setup(seats=3), SeededChance(key, 0))
    assert vectors() == [
        seed_hash(SEED).hex(),
        key.hex(),
        line(zero.pick(range(10)) for _ in range(10)),
        line(one.pick(range(3_000_000_000)) for _ in range(4)),
        line(SeededChance(key, 7).shuffle("abcdefghij")),
        line(event.facts[1].deck[:6]),
        line([state.crown, *state.face_down]),
    ]


def test_the_documented_algorithm_alone_gives_the_test_vectors():
    spec = {}
    exec(blocks("records.md", "python")[0], spec)
    below, shuffle, key = spec["below"], spec["shuffle"], spec["key_of"](SEED, ENTROPIES)
    zero, one, seven, deal = (spec["words_of"](key, number) for number in (0, 1, 7, 0))
    edition = EDITIONS["2016"]
    preset = edition.presets["first_game"]
    basic = Counter({c.id: c.copies for c in edition.districts.values() if c.type != "unique"})
    assert vectors() == [
        hashlib.sha256(SEED).hexdigest(),
        key.hex(),
        line(below(zero, 10) for _ in range(10)),
        line(below(one, 3_000_000_000) for _ in range(4)),
        line(shuffle(seven, "abcdefghij")),
        line(shuffle(deal, sorted([*basic.elements(), *preset.uniques]))[:6]),
        line([below(deal, 3) + 1, sorted(preset.cast)[below(deal, 9)]]),
    ]

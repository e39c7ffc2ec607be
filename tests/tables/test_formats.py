"""Each event and record carries the oldest format that holds it."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from citadels import bots, engine
from citadels.tables import events, records
from citadels.tables.events import ADDED_IN, FORMAT, Options, Stored, format_of
from citadels.tables.records import BadRecord
from citadels.tables.simulated import history_of
from citadels.tables.table import Seat
from citadels.tables.verify import Verifier
from tests.tables.tables import record_of, sample

FORMAT_1 = {
    "Options": "private start_when_full time_limit bot_pace",
    "Chapter": "key plays",
    "Fork": "game_id revision chapters",
    "Created": "seed seed_hash setup position fork chosen_seed options host address rematch_of "
    "imported_at",
    "Seated": "seat player bot entropy",
    "Unseated": "seat host player bot",
    "Started": "play crown",
    "Moved": "play mover",
    "Left": "seat bot timed_out",
    "Returned": "seat",
    "Extended": "deadline",
    "Stopped": "reason",
}


def simulated():
    setup = engine.Setup(seats=2)
    game = bots.play(engine.Game.create(setup, b"7"), [bots.load("greedy", 1)] * 2)
    history = history_of(setup, b"7", [Seat(bot="greedy")] * 2, game.events)
    return b"".join(records.write("game", history, {}))


def version(record):
    return json.loads(record.splitlines()[0])["version"]


def test_every_field_and_kind_that_format_1_lacks_names_its_format():
    for kind in Stored.__subclasses__():
        if kind.__module__ == events.__name__:
            added = ADDED_IN.get(kind, {})
            known = {*FORMAT_1.get(kind.__name__, "").split(), *added}
            assert "type" in added or known == set(kind.__struct_fields__), kind
            assert all(1 < number <= FORMAT for number in added.values())


def test_a_game_that_uses_nothing_new_stays_in_format_1():
    assert {format_of(table.event) for table in sample()} == {version(record_of(sample()))} == {1}


def test_a_new_field_raises_the_format_only_where_it_is_set(monkeypatch):
    created = sample()[0].event
    assert format_of(replace(created, simulated=True)) == version(simulated()) == 2
    monkeypatch.setitem(ADDED_IN, Options, {"private": 3})
    monkeypatch.setitem(ADDED_IN, events.Returned, {"type": 4})
    assert format_of(replace(created, options=Options())) == 1
    assert format_of(replace(created, options=Options(private=True))) == 3
    assert format_of(events.Returned(1)) == 4


def test_every_format_so_far_is_read_and_no_later_one():
    payload = msgspec.json.encode(events.Returned(1))
    assert {events.decode(number, payload) for number in range(1, FORMAT + 1)} == {
        events.Returned(1)
    }
    with pytest.raises(ValueError, match=f"reads up to {FORMAT}"):
        events.decode(FORMAT + 1, payload)


def test_a_record_cannot_ignore_a_seats_entropy_by_claiming_to_be_simulated():
    record = simulated()
    list(Verifier(record))
    with pytest.raises(BadRecord, match="Line 3"):
        list(Verifier(record.replace(b'"bot":"greedy"', b'"bot":"greedy","entropy":"ab"', 1)))

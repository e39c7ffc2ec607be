"""The formats of events and records."""

import msgspec
import pytest

from citadels import bots, engine
from citadels.tables import events, records
from citadels.tables.events import FORMAT
from citadels.tables.records import BadRecord
from citadels.tables.simulated import history_of
from citadels.tables.table import Occupant
from citadels.tables.verify import Verifier


def simulated():
    setup = engine.Setup(seats=2)
    game = bots.play(engine.Game.create(setup, b"7"), [bots.load("greedy", 1)] * 2)
    history = history_of(setup, b"7", [Occupant(bot="greedy")] * 2, game.events)
    return b"".join(records.write("game", history, {}))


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

import json

import pytest

from citadels.bots import load, play
from citadels.cli.app import run
from citadels.engine import Game, Knowledge, Move, Position, SeatPosition, Setup
from citadels.review import Verdict, assess, chances, hint, public_chances, review
from citadels.tables import records
from citadels.tables.events import Stopped
from citadels.tables.simulated import history_of
from citadels.tables.table import Seat, evolve
from tests.bots.test_expert import DECK, SIX, endgame


def thrown_away():
    """Seat 1 would win by building, but ends its turn, and seat 2 wins instead."""
    seats = (
        SeatPosition(3, ("palace",), SIX, characters=("king",)),
        SeatPosition(3, ("church",), SIX, characters=("merchant",)),
        *[SeatPosition()] * 2,
    )
    game = Game.create(Position(seats=seats, deck=DECK))
    for move in ("take_gold", "end", "take_gold", "build church", "end"):
        game.play(move)
    return game


def test_a_thrown_away_win_is_a_mistake_and_a_turning_point():
    moments = list(review(thrown_away().events))
    assert [moment.event for moment in moments] == [*range(6)]
    verdict = moments[2].verdict
    assert (verdict.played, verdict.mistake) == (Move("end"), True)
    assert verdict.best.verb in ("build", "income")
    assert verdict.loss > 0.3
    assert any(moment.turning_point for moment in moments[2:])
    assert not moments[4].verdict.mistake
    assert moments[-1].chances == (0, 1, 0, 0)


def test_a_moment_is_the_same_however_the_review_is_split():
    events = thrown_away().events
    whole = list(review(events))
    part = list(review(events, [2], start=2))
    assert part[0].verdict is None
    assert part[1:] == whole[3:]


def test_a_loss_within_the_noise_is_no_mistake():
    end, draw = Move("end"), Move("draw")
    assert not Verdict(end, draw, 0.5, loss=0.1, noise=0.12).mistake
    assert Verdict(end, draw, 0.5, loss=0.1, noise=0.08).mistake


def test_the_order_of_two_harmless_moves_loses_nothing():
    seat = SeatPosition(0, ("palace",), ("manor", "castle"), characters=("king",))
    game = Game.create(Position(seats=(seat, *[SeatPosition(2, ("docks",))] * 3), deck=DECK))
    knowledge = Knowledge.of(game.events, 1)
    assert not any(assess(knowledge, Move(verb)).mistake for verb in ("income", "take_gold"))


def test_verdicts_hints_and_public_chances_are_alike_in_twin_games():
    twins = [endgame(("harbor",)), endgame(("palace",), "bishop", DECK[::-1])]
    own = [Knowledge.of(game.events, 1) for game in twins]
    assert len({assess(each, Move("kill", character="bishop")) for each in own}) == 1
    assert len({hint(each) for each in own}) == 1
    assert len({public_chances(Knowledge.of(game.events)) for game in twins}) == 1
    assert chances(twins[0].events) != chances(twins[1].events)


def test_a_hint_is_a_legal_move_for_the_seat_that_must_move():
    game = endgame(("harbor",))
    with pytest.raises(ValueError, match="not this seat's move"):
        hint(Knowledge.of(game.events, 2))
    advice = hint(Knowledge.of(game.events, 1))
    assert 0 < advice.win_chance < 1
    game.play(advice.move)


def test_chances_add_up_and_come_to_favour_the_winner():
    late = []
    for seed in range(4):
        game = play(Game.create(Setup(seats=3 + seed), seed), [load("greedy", seed)] * 6)
        curve = chances(game.events)
        assert [sum(each) for each in curve] == pytest.approx([1] * len(game.events), abs=1e-4)
        assert public_chances(Knowledge.of(game.events)) == curve[-1]
        late.append(curve[-4][game.result.winners[0] - 1])
    assert sum(late) > 0.6 * len(late)


def test_the_command_reviews_a_record_with_no_server(tmp_path, capsys):
    setup, path = Setup(seats=4), tmp_path / "game.jsonl"
    game = play(Game.create(setup, b"seed"), [load("greedy", 1)] * 4)
    history = history_of(setup, b"seed", [Seat(bot="greedy")] * 4, game.events[:40])
    history.append(evolve(history[-1], Stopped("cancelled"), 0))
    path.write_bytes(b"".join(records.write("game", history, {})))
    assert run(["review", str(path), "--seat", "2", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(lines) > 4
    for line in lines:
        stored = history[line["revision"] - 1].event.play
        assert (line["seat"], line["played"]) == (stored.seat, str(stored.move))
        assert 0 <= line["win_chance"] <= line["win_chance"] + line["loss"] <= 1.001
        assert line["best"] != line["played"] or line["loss"] == 0
    assert run(["review", str(path), "--seat", "9"]) == 1
    assert "only 4 seats" in capsys.readouterr().err
    path.write_bytes(path.read_bytes()[:3000])
    assert run(["review", str(path)]) == 1
    assert "Line " in capsys.readouterr().err

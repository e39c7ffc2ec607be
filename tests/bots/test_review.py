import json
import re
from importlib.resources import files
from random import Random

import pytest

from citadels.bots import load, play
from citadels.bots._expert.race import Tried, try_more
from citadels.bots._expert.search import Line
from citadels.bots._expert.worlds import LikelyWorlds
from citadels.cli.app import run
from citadels.engine import Game, Knowledge, Move, Position, SeatPosition, Setup
from citadels.engine.text import LANGUAGES
from citadels.review import Reason, Verdict, assess, chances, game_at, hint, public_chances, review
from citadels.review._reasons import reasons
from citadels.tables import records
from citadels.tables.events import Stopped
from citadels.tables.simulated import history_of
from citadels.tables.table import Occupant, evolve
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
    assert [*map(str, verdict.reasons)] == [
        "This way the city is completed first, for 4 points.",
        "It wins the game this round in 10 of 10 likely deals rather than 0.",
    ]
    assert [moment.event for moment in moments if moment.turning_point] == [2]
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


def test_a_loss_is_laid_on_the_move_that_caused_it():
    me = SeatPosition(3, ("docks",), (*SIX[:5], "palace"), characters=("assassin", "thief"))
    rival = SeatPosition(9, ("harbor",) * 3, (*SIX[:5], "palace"), characters=("king", "warlord"))
    game = Game.create(Position(seats=(me, rival), deck=DECK))
    for move in ("take_gold", "kill thief"):
        game.play(move)
    gathered, killed = [moment.verdict for moment in review(game.events, start=1)]
    assert (gathered.mistake, killed.mistake, killed.best.verb) == (False, True, "kill")


def test_a_review_finds_nothing_better_than_a_hint():
    game = Game.create(Setup(seats=4), seed=3)
    for _ in range(7):
        advice = hint(Knowledge.of(game.events, game.seat))
        assert advice.reasons
        game.play(advice.move)
    verdicts = [moment.verdict for moment in review(game.events) if moment.verdict]
    assert len(verdicts) > 4
    assert all((one.best, one.loss) == (one.played, 0) for one in verdicts)


def test_a_settled_game_has_chances_of_all_or_nothing_and_no_turning_point():
    seats = (
        SeatPosition(3, ("palace",), SIX, characters=("king",)),
        SeatPosition(0, (), SIX[:5], characters=("merchant",)),
        *[SeatPosition()] * 2,
    )
    game = Game.create(Position(seats=seats, deck=DECK))
    for move in ("take_gold", "build palace", "end", "take_gold", "end"):
        game.play(move)
    assert game.over
    moments = list(review(game.events))
    assert 0.9 < moments[0].chances[0] < 1  # the Palace has yet to be built
    assert {(one.chances, one.turning_point) for one in moments[2:]} == {((1, 0, 0, 0), False)}
    assert moments[4].verdict.already_lost
    assert public_chances(Knowledge.of(game.events[:-1])) == (1, 0, 0, 0)


def test_a_forced_move_is_never_a_turning_point(monkeypatch):
    monkeypatch.setattr("citadels.review._moments.TURNING_POINT", 0)
    game = Game.create(
        Position(seats=(SeatPosition(characters=("king",)), SeatPosition()), deck=DECK)
    )
    game.play("take_gold")
    game.play("end")
    assert [moment.turning_point for moment in review(game.events, [])] == [False, True, False]


@pytest.mark.parametrize("rivals_city", [(), SIX[:2], SIX[:4], SIX])
def test_a_wasted_turn_is_a_mistake_unless_the_game_was_already_lost(rivals_city):
    me = SeatPosition(15, ("market",), characters=("king",))
    game = Game.create(
        Position(seats=(me, *[SeatPosition(4, ("docks",), rivals_city)] * 3), deck=DECK)
    )
    game.play("take_gold")
    verdict = assess(Knowledge.of(game.events, 1), Move("end"))
    assert verdict.already_lost == (rivals_city == SIX) != verdict.mistake


def test_a_seat_that_forfeited_has_no_chance_and_no_verdict():
    moments = list(review(thrown_away().events, forfeits={2: 3}))
    assert moments[2].chances[1] > 0.5
    assert [moment.chances[1] for moment in moments[3:]] == [0] * 3
    assert moments[-1].chances == (1, 0, 0, 0)
    assert not any(moment.verdict or moment.turning_point for moment in moments[3:])


def first_picks():
    """The Assassin and the Architect, each tried in 20 samples, in each game that offers both."""
    picks = "assassin", "architect"
    for game in (Game.create(Setup(seats=4), seed) for seed in range(200)):
        if {*picks} <= {*game.state.pool}:
            worlds = LikelyWorlds(Knowledge.of(game.events, game.seat), Random(1)).draw(20)
            tried = [Tried(Line(Move("pick", character=one)), game.seat) for one in picks]
            try_more(tried, worlds)
            yield tried


def attacks_on(tried):
    return sum(tried.move.character in m.characters for g in tried.games for m in g.last_marks)


def test_the_reason_for_a_pick_is_what_happened_in_the_samples():
    safe, hunted = next(pair for pair in first_picks() if attacks_on(pair[1]) >= 8)
    attacks = attacks_on(hunted)
    assert reasons(safe, hunted)[0] == Reason(
        "killed", 0, round(attacks / 2), ("assassin", "architect")
    )


def test_every_reason_is_worded_in_every_language():
    kinds = re.findall(
        r"\[why_(\w+)\]", (files("citadels.review") / "words.toml").read_text("utf-8")
    )
    for kind in set(kinds) - {"both"}:
        sentence = Reason(kind, 7, 2, ("king", "thief")).sentence
        assert len({language.refusal(sentence) for language in LANGUAGES}) == len(LANGUAGES)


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
        curve = chances(game.events[:30])
        assert [sum(each) for each in curve] == pytest.approx([1] * 30, abs=1e-4)
        ending = [moment.chances for moment in review(game.events, [], start=len(game.events) - 4)]
        assert public_chances(Knowledge.of(game.events)) == ending[-1]
        late.append(ending[0][game.result.winners[0] - 1])
    assert sum(late) > 0.8 * len(late)


def test_the_command_reviews_a_record_with_no_server(tmp_path, capsys):
    setup, path = Setup(seats=4), tmp_path / "game.jsonl"
    game = play(Game.create(setup, b"seed"), [load("greedy", 1)] * 4)
    history = history_of(setup, b"seed", [Occupant(bot="greedy")] * 4, game.events[:40])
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
    earlier = game_at(path, 20)
    assert earlier.events == game.events[: len(earlier.events)] != game_at(path.read_bytes()).events
    for event in game.events[len(earlier.events) :]:
        assert earlier.play(event.move) == event
    with pytest.raises(ValueError, match="revisions 6 to 46, and not 3"):
        game_at(path, 3)
    assert run(["review", str(path), "--seat", "9"]) == 1
    assert "only 4 seats" in capsys.readouterr().err
    path.write_bytes(path.read_bytes()[:3000])
    assert run(["review", str(path)]) == 1
    assert "Line " in capsys.readouterr().err
    with pytest.raises(ValueError, match="Line "):
        game_at(path)

import pickle
from collections import Counter
from importlib.resources import files
from random import Random

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from citadels.bots import THINKING_BOTS, BotError, load, play, think
from citadels.bots._expert import network
from citadels.bots._expert.features.memory import Habits, Memory
from citadels.bots._expert.playout import Luck, Playout
from citadels.engine import (
    OPEN,
    SPECTATOR,
    Game,
    Knowledge,
    Position,
    SeatPosition,
    SeededChance,
    Setup,
    decide,
    seen,
    view,
)
from citadels.engine.model.facts import RoundBegan
from tests.bots.test_whole_games import odd_position
from tests.engine.playouts import filled, playout, random_setup
from tests.engine.secrecy import twin

SIX = ("manor", "castle", "temple", "tavern", "market", "prison")
DECK = ("docks", "harbor", "church", "barracks", "palace", "monastery", "watchtower")
DEDUCER = "citadels.bots.habits:Deducer"


def endgame(hand, character="architect", deck=DECK):
    """Seat 1 is the Assassin. Seat 2 lacks one district, and its secrets are the arguments."""
    return Game.create(
        Position(
            seats=(
                SeatPosition(2, ("docks",), SIX[:5], characters=("assassin",)),
                SeatPosition(4, hand, SIX, characters=(character,)),
                SeatPosition(1, ("church",), characters=("thief",)),
                SeatPosition(characters=("magician",)),
            ),
            deck=deck,
        )
    )


def counting(calls):
    return lambda: bool(calls.append(1))


def test_it_plays_twin_games_alike():
    twins = [endgame(("harbor",)), endgame(("palace",), "bishop", DECK[::-1])]
    searched = []
    for seed in range(3):
        first, second = [
            think("expert", Knowledge.of(game.events, 1), seed, counting(searched))
            for game in twins
        ]
        assert first == second
    assert len(searched) > 20


@pytest.mark.parametrize("number", [0, 11, 13, 21])
def test_what_the_networks_read_holds_no_secret_of_another_seat(number):
    rng = Random(number)
    for game in playout(number):
        state = game.state
        if state.over or rng.random() > 0.15:
            continue
        memory = Memory.of_new_round(Habits(len(state.seats)), state.crown)
        for seat in {state.seat, rng.randint(1, len(state.seats))}:
            real, other = [Playout(s, memory, Luck(0)) for s in (state, twin(state, seat, rng))]
            assert real.table_row(seat) == other.table_row(seat)
            assert seat != state.seat or real.rows() == other.rows()


@pytest.mark.parametrize("number", [0, 1, 6])
def test_a_play_out_follows_the_rules_and_remembers_what_its_seats_would(number):
    class Told(Luck):
        """Repeats the real game's luck."""

        def pick(self, candidates):
            return outcomes.pop(0)

        def shuffle(self, cards):
            return game.state.deck

    class Recording(SeededChance):
        def pick(self, candidates):
            outcomes.append(super().pick(candidates))
            return outcomes[-1]

    game, rng, outcomes = Game.create(random_setup(number), number), Random(number), []
    fast, public = Playout.of_new_game(game.state, Told()), Knowledge.of(game.events)
    facts = list(game.events[0].facts)
    while game.state.round < 4:
        move = filled(rng.choice(game.offers()), rng)
        event, game.state = decide(game.state, game.seat, move, Recording(b"", game.state.events))
        fast.play(move)
        public.observe(game.view(), seen(event, SPECTATOR))
        assert view(fast.state, OPEN) == game.view(OPEN)
        for fact in event.facts:
            facts = [] if isinstance(fact, RoundBegan) else [*facts, fact]
        rebuilt = Playout(
            game.state, Memory.of_draft(Habits.known_to(public), game.state, facts), Luck()
        )
        assert rebuilt.rows() == fast.rows()


def test_a_seed_repeats_its_move_even_from_pickled_knowledge():
    knowledge = Knowledge.of(endgame(("harbor",)).events, 1)
    move = think("hard", knowledge, "seed")
    assert think("expert", pickle.loads(pickle.dumps(knowledge)), "seed") == move


def test_it_moves_as_soon_as_it_is_told_to_stop():
    game, asked = endgame(("harbor",)), []
    move = think(
        "expert", Knowledge.of(game.events, 1), 1, lambda: len(asked) > 2 or asked.append(1)
    )
    assert len(asked) == 3
    game.play(move)


def test_its_picks_and_bluffs_vary():
    draft = Game.create(Setup(seats=2), seed=1)
    picks = Counter(load("expert", seed).choose(draft.view(draft.seat)) for seed in range(40))
    assert max(picks.values()) < 36
    seats = [SeatPosition(3, ("manor",), characters=(name,)) for name in ("magistrate", "king")]
    game = Game.create(Position(seats=(*seats, *[SeatPosition(3)] * 2), deck=DECK))
    game.play("take_gold")
    game.play("build manor")
    warrants = [load("expert", seed).choose(game.view(1)) for seed in range(16)]
    assert len({move.character for move in warrants}) > 1
    assert len({frozenset(move.items) for move in warrants}) > 5


def test_it_completes_its_city_to_win():
    me = SeatPosition(3, ("docks", "temple"), SIX, characters=("warlord",))
    game = Game.create(Position(seats=(me, *[SeatPosition(city=SIX)] * 3), deck=DECK))
    play(game, [load("expert", 1), *[load("greedy", 1)] * 3])
    assert (game.result.winners, game.state.round) == ((1,), 1)


def test_each_level_plays_odd_positions_with_or_without_a_memory():
    rng, played = Random(1), 0
    while played < 8:
        try:
            game = Game.create(odd_position(rng), played)
        except ValueError:
            continue
        played += 1
        for _ in range(25):
            if seat := game.seat:
                name = THINKING_BOTS[played % 4] if rng.random() < 0.1 else "normal"
                if played % 2:
                    game.play(load(name, 1).choose(game.view(seat)))
                else:
                    game.play(think(name, Knowledge.of(game.events, seat), 1))


def test_normal_outscores_easy():
    margin = 0
    for seed in range(6):
        bots = [load("normal", seed), load("easy", seed)]
        normal, easy = play(Game.create(Setup(seats=2), seed), bots).result.scores
        margin += normal.total - easy.total
    assert margin > 6


def test_thinking_says_what_it_cannot_do():
    game = endgame(())
    with pytest.raises(BotError, match="not this seat's move"):
        think("expert", Knowledge.of(game.events, 2))
    with pytest.raises(BotError, match='"greedy" does not think'):
        think("greedy", Knowledge.of(game.events, 1))


def test_it_thinks_in_one_thread_and_leaves_other_numpy_work_its_own(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during, relu = [], network._relu
    monkeypatch.setattr(network, "_relu", lambda layer: during.append(threads()) or relu(layer))
    with threadpool_limits(2, "blas"):
        think("normal", Knowledge.of(endgame(()).events, 1))
        assert (during, threads()) == ([{1}] * 3, {2})


def test_a_deducer_kills_what_it_passed_on_when_it_picked_first():
    killed = 0
    for seed in range(20):
        game, deducer = Game.create(Setup(seats=4, crown=1), seed), load(DEDUCER, seed)
        offered = [offer.move.character for offer in game.offers()]
        if "assassin" in offered:
            deducer.choose(game.view(1))
            game.play("pick assassin")
            while game.state.question.kind == "pick":
                game.play(game.offers()[0])
            assert deducer.choose(game.view(1)).character in offered
            killed += 1
    assert killed > 5


def test_the_weights_are_under_two_megabytes():
    weights = files("citadels.bots._expert") / "weights"
    assert 0 < sum(len(file.read_bytes()) for file in weights.iterdir()) < 2_000_000


@pytest.mark.parametrize(
    ("name", "favourites"),
    [("Killer", ("assassin", "warlord")), ("Monarch", ("king", "merchant"))],
)
def test_a_habit_takes_its_favourite_whenever_it_can(name, favourites):
    taken = set()
    for seed in range(30):
        game = Game.create(Setup(seats=4), seed)
        move = load(f"citadels.bots.habits:{name}", seed).choose(game.view(game.seat))
        offered = [offer.move.character for offer in game.offers()]
        if wanted := [each for each in favourites if each in offered]:
            assert move.character == wanted[0]
            taken.add(wanted[0])
    assert taken == set(favourites)

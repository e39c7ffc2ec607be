import pickle
import random
import re
import subprocess
import sys
from itertools import islice
from math import prod

import numpy as np
import pytest
from msgspec.structs import replace
from pettingzoo.test import api_test, seed_test

from citadels import rl
from citadels.engine import (
    CHARACTERS,
    DISTRICTS,
    Blank,
    IllegalMove,
    IllegalSetup,
    Offer,
    Position,
    SeatPosition,
    Setup,
    offers,
    parse_move,
)
from citadels.rl._actions import MoveBuilder
from citadels.rl._observations import PROMPTS
from tests.engine.playouts import filled, random_setup
from tests.engine.test_docs import DOCS, blocks
from tests.engine.test_events import PROTO, histories

PAGE = (DOCS / "research.md").read_text("utf-8")
TRAINING, OPPONENT = blocks("research.md", "python")[:2]


def started(origin=None, seed=0, **options):
    env = rl.env(origin, **options)
    env.reset(seed=seed)
    return env


def act(env, *names):
    for name in names:
        env.step(rl.ACTIONS.index(name))


def part(env, name, agent="seat_1"):
    return env.observe(agent)["observation"][rl.OBSERVATION[name]]


def allowed(env):
    return {rl.ACTIONS[n] for n in np.flatnonzero(env.last()[0]["action_mask"])}


def counted(vector):
    return {card: count for card, count in zip(sorted(DISTRICTS), vector, strict=True) if count}


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once the game is over
@pytest.mark.parametrize("setup", [None, Setup("classic", 2), Setup(seats=8, random=True)], ids=str)
def test_it_passes_pettingzoos_own_tests(setup):
    api_test(rl.env(setup))
    seed_test(lambda: rl.env(setup), num_cycles=20)


def test_the_masks_lead_to_every_offer_and_to_nothing_else():
    rng = random.Random(0)
    for state in [state for history in histories() for _, state in history if not state.over]:
        table = (offers(state), state.seat, len(state.seats))
        for move in [filled(offer, rng) for offer in offers(state)]:
            builder, made = MoveBuilder(*table), []
            for action in builder.actions_of(move):
                assert action in builder.legal()
                made.append(builder.add(action))
            assert made == [*[None] * (len(made) - 1), move]
        builder = MoveBuilder(*table)
        while not (move := builder.add(rng.choice(builder.legal()))):
            pass
        assert replace(move, items=()) in [offer.move for offer in offers(state)]


def test_the_documented_moves_are_spelt_as_shown():
    section = PAGE.split("### Actions")[1].split("###")[0]
    rows = re.findall(r"^\| `([^`]+)` \| (`.*`) \|$", section, re.MULTILINE)
    assert len(rows) == 8
    for line, names in rows:
        move = parse_move(line)
        blank = Blank(move.items, 1, len(move.items) + ("done" in names)) if move.items else None
        builder = MoveBuilder([Offer(replace(move, items=()), blank=blank)], 1, 4)
        assert [rl.ACTIONS[n] for n in builder.actions_of(move)] == re.findall("`(.*?)`", names)


def test_a_blank_is_filled_a_card_at_a_time():
    magician = SeatPosition(hand=("manor", "manor", "temple"), characters=("magician",))
    env = started(Position(seats=(magician, SeatPosition()), deck=("docks", "palace", "castle")))
    act(env, "redraw")
    assert allowed(env) == {"card manor", "card temple"}
    act(env, "card manor", "card manor")
    assert allowed(env) == {"card temple", "done"}
    assert counted(part(env, "items")[len(CHARACTERS) :]) == {"manor": 2}
    assert np.flatnonzero(part(env, "begun")) == [rl.ACTIONS.index("redraw")]
    assert not part(env, "begun", "seat_2").any()
    act(env, "done")
    assert counted(part(env, "hand")) == {"docks": 1, "palace": 1, "temple": 1}


def test_seats_are_counted_from_the_agents_own():
    seats = (SeatPosition(1), SeatPosition(2, city=("castle+", "castle")), SeatPosition(3))
    env = started(Position(seats=seats))
    assert part(env, "seats", "seat_2").reshape(8, -1)[:4, 1].tolist() == [2, 3, 1, 0]
    assert counted(part(env, "cities").reshape(8, -1)[1]) == {"castle": 2}
    assert counted(part(env, "beautified", "seat_3").reshape(8, -1)[2]) == {"castle": 1}


def test_an_agent_remembers_this_rounds_draft_alone():
    env = started(Setup(crown=1))
    shown = sorted(CHARACTERS[name.split()[1]].rank - 1 for name in allowed(env))
    act(env, min(allowed(env)))
    assert np.flatnonzero(part(env, "own_ranks").reshape(9, 5)[:, 3]).tolist() == shown
    while env.unwrapped.game.state.round == 1:
        act(env, max(allowed(env) & {"end"} or allowed(env)))
    waiting = [agent for agent in env.agents if agent != env.agent_selection]
    assert not any(part(env, "own_ranks", agent).any() for agent in waiting)


def test_an_observation_is_the_same_whatever_the_other_seats_hide():
    def observations(hand, character, deck):
        own = SeatPosition(2, ("manor",), characters=("assassin",))
        rival = SeatPosition(2, hand, ("museum",), hand[:1], (character,))
        env = started(Position(seats=(own, rival), deck=deck))
        act(env, "take_gold", "kill thief")
        return [env.observe(agent)["observation"].tolist() for agent in env.agents]

    one = observations(("palace", "secret_vault"), "king", ("secret_vault", "docks", "temple"))
    twin = observations(("temple", "docks"), "warlord", ("palace", "secret_vault", "secret_vault"))
    assert one[0] == twin[0]
    assert one[1] != twin[1]


@pytest.mark.parametrize("number", [2, 4, 24])
def test_the_winners_share_a_reward_of_one_at_the_end(number):
    env, rng, outcomes = started(random_setup(number), number), random.Random(0), {}
    for agent in env.agent_iter():
        seen, reward, over, _, info = env.last()
        assert over or not reward
        outcomes[int(agent[5:])] = reward, info.get("score")
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    result = env.unwrapped.game.result
    share = 1 / len(result.winners)
    assert outcomes == {
        s.seat: (share * (s.seat in result.winners), s.total) for s in result.scores
    }


def test_a_seed_decides_the_later_games_too():
    def deals(env):
        while True:
            yield env.unwrapped.game.events[0]
            env.reset()

    first, again = (list(islice(deals(started(seed=seed)), 3)) for seed in (5, np.int64(5)))
    assert first == again
    assert len(set(first)) == 3


@pytest.mark.parametrize("action", [rl.ACTIONS.index("end"), -1, 10**6, None])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    env = started()
    before = allowed(env)
    with pytest.raises(ValueError, match=r"The mask allows \d+ \(pick "):
        env.step(action)
    assert allowed(env) == before


def test_other_mistakes_are_named():
    with pytest.raises(IllegalSetup, match="2 to 8 seats"):
        rl.env(Setup(seats=9))
    with pytest.raises(ValueError, match="render_mode"):
        rl.env(render_mode="rgb_array")
    with pytest.raises(IllegalMove):
        started().unwrapped.actions_of(parse_move("end"))


def test_rendering_gives_the_new_lines_of_the_spectators_log(capsys):
    env, shown = (started(Setup(crown=2), render_mode=mode) for mode in ("ansi", "human"))
    assert env.render() == capsys.readouterr().out != ""
    for each in env, shown:
        act(each, min(allowed(each)))
    assert env.render() == capsys.readouterr().out == "Seat 2 picks a character.\n"


def test_without_the_extra_the_import_says_what_to_install():
    program = "import sys; sys.modules['pettingzoo'] = None; import citadels.rl"
    failure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'its extra "rl"' in failure.stderr


def test_the_docs_give_the_spaces_as_they_are():
    rows = re.findall(r"^\| `(\w+)` \| ([\d ×+]+) \|", PAGE, re.MULTILINE)
    sizes = [
        (name, sum(prod(map(int, term.split("×"))) for term in shape.split("+")))
        for name, shape in rows
    ]
    assert sizes == [(name, part.stop - part.start) for name, part in rl.OBSERVATION.items()]
    assert f"There are {len(set(rl.ACTIONS))} actions" in PAGE
    assert f"a vector of {sum(size for _, size in sizes):,} " in PAGE
    kinds = re.search(r"The kind of question: (.*?)string kind", PROTO, re.DOTALL)[1]
    assert tuple(re.findall(r'"(\w+)"', kinds)) == PROMPTS


def test_a_bot_plays_through_the_environment_as_documented():
    names = {}
    exec(OPPONENT, names)
    assert sum(names["env"].rewards.values()) == 1


def test_the_documented_agent_learns_to_beat_random():
    names = {}
    exec(TRAINING, names)
    assert names["wins"] >= 19  # which an equal player reaches in 2 runs of 1,000


@pytest.mark.parametrize("played", [False, True])
def test_copies_of_an_unseeded_environment_deal_different_games(played):
    original = rl.env()
    if played:
        original.reset()
    copies = [pickle.loads(pickle.dumps(original)) for _ in range(2)]
    for copy in copies:
        copy.reset()
    assert copies[0].unwrapped.game.events != copies[1].unwrapped.game.events

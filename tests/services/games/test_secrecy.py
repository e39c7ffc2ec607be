"""What a viewer is sent, byte for byte, in games that differ only in what it cannot know."""

import random

import pytest
from msgspec.structs import replace

from citadels import engine
from citadels.engine.text import LANGUAGES
from citadels.services.games.live import GameRevision
from citadels.services.presenting import updates
from citadels.services.presenting.structs import to_struct
from citadels.services.runtime.topics import Topic
from citadels.tables.events import Moved
from citadels.tables.result import result_of
from citadels.tables.table import Occupant
from citadels.v1.game_pb2 import WatchGameResponse
from tests.engine.secrecy import walk
from tests.engine.test_secrecy import states
from tests.services.callers import Refused
from tests.services.stages import duel
from tests.tables.tables import laid, sample


class Nameless:
    changed = Topic()

    async def get_all(self, players):
        return []


def sent_to(viewer, revision, language, built):
    with pytest.raises(StopIteration) as done:  # it has nothing to wait for
        built.update(revision, viewer, language).send(None)
    return done.value.value


def walk_everywhere():
    rng, started = random.Random(2), laid()[-1]

    def sent(event, state, viewer):
        outline = replace(started.outline, seats=(Occupant("ann"),) * len(state.seats))
        table = replace(started, outline=outline, state=state, event=started.created)
        table = replace(table, event=Moved(event)) if event else table
        return sent_to(
            viewer, GameRevision("game", table), language, updates.Updates(Nameless(), None)
        )

    compared = 0
    for state in states():
        language = rng.choice(LANGUAGES)
        compared += walk(state, rng.randint(0, len(state.seats)), rng, sent, moves=4)
    return compared


def test_no_update_tells_a_game_from_its_twin():
    assert walk_everywhere() > 500


@pytest.mark.parametrize("leak", ["facts", "secrets"])
def test_a_planted_leak_is_caught(leak, monkeypatch):
    seen, secrets = engine.seen, updates.secrets
    if leak == "facts":
        monkeypatch.setattr(engine, "seen", lambda event, viewer: seen(event, engine.OPEN))
    else:
        monkeypatch.setattr(
            updates, "secrets", lambda state, seat: secrets(state, replace(seat, seat=1))
        )
    with pytest.raises(AssertionError, match="leaks"):
        walk_everywhere()


async def test_answers_to_another_seats_old_prompt_do_not_tell_its_pick(anyone, ann, ben):
    async def learnt(pick):
        game_id = await duel(ann, ben)
        asked = await ann.now(game_id)
        await ann.answer(asked, asked.view.prompt.offers[pick].move)
        replies = []
        for offer in asked.view.prompt.offers:
            with pytest.raises(Refused) as caught:
                await ben.answer(asked, offer.move)
            replies.append(caught.value.args)
        shown = await anyone.replay(game_id)
        for update in shown:
            for varying in "game_id", "time", "game":
                update.ClearField(varying)
        return replies, shown

    replies, shown = await learnt(0)
    assert (replies, shown) == await learnt(1)
    assert [reply[1] for reply in {*replies}] == ["NOT_YOUR_MOVE"]


def test_an_update_holds_exactly_what_the_engine_shows_its_viewer():
    revision, built = None, updates.Updates(Nameless(), None)
    for table in sample()[3:]:
        table = replace(
            table, outline=replace(table.outline, seats=(Occupant("ann"), Occupant("ben")))
        )
        if table.ended:  # as if nobody had forfeited
            result = result_of(table.state, table.scores, [None, None], "played_out")
            table = replace(table, outline=replace(table.outline, result=result))
        revision = GameRevision("game", table, revision)
        for viewer in engine.SPECTATOR, engine.OPEN, 1, 2:
            data = sent_to(viewer, revision, LANGUAGES[0], built)
            response = WatchGameResponse.FromString(data)
            play = getattr(table.event, "play", None)

            assert to_struct(response.update.view, engine.View) == engine.view(table.state, viewer)
            seen = tuple(to_struct(fact, engine.SeenFact) for fact in response.update.facts)
            assert seen == (engine.seen(play, viewer) if play else ())
            assert response.ByteSize() == len(data), "a field was sent twice"

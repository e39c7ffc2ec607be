import asyncio
import random
from contextlib import aclosing

import pytest

from citadels.tables.events import FORMAT
from citadels.v1 import table_pb2 as pb
from tests.postgres import sql
from tests.services.callers import choose, refused
from tests.services.stages import duel, first_move, lobby, stored

TABLES = [("classic", seats) for seats in range(2, 8)] + [("2016", seats) for seats in range(2, 9)]


@pytest.mark.parametrize(("edition", "seats"), [("classic", 2), ("2016", 4)])
async def test_a_whole_game_is_played_and_replays_as_it_was_seen(anyone, edition, seats):
    players = [await anyone.player(f"P{seat}") for seat in range(1, seats + 1)]
    made = await players[0].CreateGame(setup={"edition": edition, "seats": seats}, seed="whole")
    game_id = made.game.id
    spectator = asyncio.create_task(anyone.watch(game_id))
    for player in players[1:]:
        await player.JoinGame(game_id=game_id)
    await players[0].StartGame(game_id=game_id)

    seen = await asyncio.gather(*(player.play(game_id) for player in players))

    last = seen[0][-1]
    assert last.game.end_reason == pb.END_REASON_FINISHED
    assert list(last.game.winners) == list(last.view.result.winners) != []
    assert any(seat.complete for seat in last.view.seats)
    assert [update.revision for update in seen[0]] == list(range(1, last.revision + 1))
    assert await spectator == await anyone.replay(game_id)
    assert seen[-1] == await anyone.replay(game_id, perspective={"seat": seats})


async def test_a_round_at_every_size_of_table_replays_as_it_was_seen(anyone):
    everyone, chooser = [await anyone.player(f"P{seat}") for seat in range(8)], random.Random(0)

    async def first_round(caller, game_id):
        seen = []
        async with aclosing(caller.updates(game_id, after_revision=0)) as updates:
            while not seen or seen[-1].view.round < 2:
                seen.append(update := await anext(updates))
                if update.view.prompt.offers and update.view.round == 1:
                    await caller.answer(update, choose(update, chooser))
        return seen

    for edition, seats in TABLES:
        host, *guests = everyone[:seats]
        setup = {"edition": edition, "seats": seats}
        game_id = (await host.CreateGame(setup=setup, seed="round")).game.id
        for guest in guests:
            await guest.JoinGame(game_id=game_id)
        await host.StartGame(game_id=game_id)
        viewers = anyone, host, *guests
        seen = await asyncio.gather(*(first_round(one, game_id) for one in viewers))
        assert seen[0] == await anyone.replay(game_id), (edition, seats)
        assert seen[-1] == await guests[-1].replay(game_id), (edition, seats)


async def test_a_game_goes_on_from_the_same_state_after_a_restart(node):
    chooser = random.Random(1)
    async with node() as anyone:
        players = [await anyone.player("Ann"), await anyone.player("Ben")]
        game_id = await duel(*players)
        for _ in range(25):
            mover = players[(await anyone.now(game_id)).view.prompt.seat - 1]
            update = await mover.now(game_id)
            await mover.answer(update, choose(update, chooser))
        before = [await player.now(game_id) for player in players]

    async with node() as anyone:
        players = [player.at(anyone) for player in players]
        assert [await player.now(game_id) for player in players] == before
        update = before[before[0].view.prompt.seat - 1]
        after = await players[update.seat - 1].answer(update, choose(update, chooser))
        assert after.revision == update.revision + 1


async def test_a_move_sent_again_is_applied_once_and_gives_the_first_result(ann, ben, database_url):
    game_id = await duel(ann, ben)
    asked = await ann.now(game_id)
    first, twin = await asyncio.gather(*(ann.answer(asked, first_move(asked)) for _ in range(2)))
    next_asked = await ben.now(game_id)
    await ben.answer(next_asked, first_move(next_asked))

    assert first == twin == await ann.answer(asked, asked.view.prompt.offers[0].notation.upper())
    assert stored(database_url) == asked.revision + 2


async def test_of_racing_answers_one_wins(ann, ben, database_url):
    asked = await ann.now(await duel(ann, ben))
    answers = [ann.answer(asked, offer.move) for offer in asked.view.prompt.offers]
    outcomes = await asyncio.gather(*answers, return_exceptions=True)

    losers = [outcome.reason for outcome in outcomes if isinstance(outcome, Exception)]
    assert losers == ["PROMPT_CLOSED"] * (len(outcomes) - 1) != []
    assert stored(database_url) == asked.revision + 1


async def test_comings_and_goings_do_not_close_a_prompt(ann, ben):
    game_id = await duel(ann, ben)
    asked = await ann.now(game_id)
    await ben.LeaveGame(game_id=game_id)
    await ben.JoinGame(game_id=game_id)

    assert (await ann.now(game_id)).view.prompt.revision == asked.revision
    made = await ann.answer(asked, first_move(asked))
    assert made.revision == asked.revision + 3
    assert await ann.answer(asked, first_move(asked)) == made


async def test_a_bad_move_is_refused_with_its_cause_and_stores_nothing(
    anyone, ann, ben, eve, database_url
):
    game_id, waiting = await duel(ann, ben), await lobby(ann)
    asked, before = await ann.now(game_id), stored(database_url)
    good = {"game_id": game_id, "prompt_revision": asked.revision, "move": first_move(asked)}
    line = {**good, "move": None}
    for caller, request, reason, saying in [
        (anyone, good, "TOKEN_MISSING", "token"),
        (type(ann)(ann.channel, "wrong"), good, "TOKEN_INVALID", "token"),
        (eve, good, "NOT_SEATED", "no seat"),
        (ben, good, "NOT_YOUR_MOVE", "seat 1"),
        (ann, {**good, "game_id": "nosuchgame"}, "GAME_NOT_FOUND", "no such game"),
        (ann, {**good, "game_id": "\0'; --"}, "GAME_NOT_FOUND", "no such game"),
        (ann, {**good, "game_id": waiting}, "GAME_NOT_STARTED", "not started"),
        (ann, {**good, "prompt_revision": 0}, "BAD_REQUEST", "prompt_revision"),
        (ann, {**good, "prompt_revision": 999}, "NOT_YOUR_MOVE", "999"),
        (ann, line, "BAD_REQUEST", "notation"),
        (ann, {**line, "notation": "dance"}, "UNREADABLE_MOVE", "dance"),
        (ann, {**line, "notation": "build castel"}, "UNKNOWN_CARD", "castle"),
        (ann, {**line, "notation": "build castle"}, "NOT_ON_OFFER", ""),
        (ann, {**good, "move": {"verb": "pick", "character": "joker"}}, "UNKNOWN_CARD", "joker"),
        (ann, {**good, "move": {"verb": "\x1b[2J" * 9000}}, "NOT_ON_OFFER", ""),
    ]:
        with refused(reason, saying):
            await caller.MakeMove(**request)
    assert stored(database_url) == before


async def test_a_position_reaches_a_magistrates_question_in_a_few_moves(ann, ben):
    seats = [{"characters": ["magistrate"]}, {"characters": ["king"], "gold": 5, "hand": ["manor"]}]
    made = await ann.CreateGame(position={"seats": seats}, options={"start_when_full": True})
    game_id = made.game.id
    assert (await ben.JoinGame(game_id=game_id)).game.from_position
    for player, line in [
        (ann, "warrant king thief bishop"),
        (ann, "take_gold"),
        (ann, "end"),
        (ben, "take_gold"),
        (ben, "build manor"),
    ]:
        await player.answer(await player.now(game_id), line)

    prompt = (await ann.now(game_id)).view.prompt
    assert (prompt.seat, prompt.kind, len(prompt.offers)) == (1, "warrant", 2)


async def test_a_chosen_seed_deals_the_same_game_and_entropy_changes_it(ann, ben):
    games = [await duel(ann, ben), await duel(ann, ben), await duel(ann, ben, entropy="mine")]
    first, again, other = [await ann.now(game_id) for game_id in games]

    assert first.game.chosen_seed
    assert first.view == again.view != other.view
    assert first.game.seed_hash == other.game.seed_hash


async def test_joining_again_before_the_start_replaces_a_players_entropy(ann, ben):
    async def hand(*entropies):
        game_id = (await ann.CreateGame(setup={"seats": 2}, seed="same")).game.id
        for entropy in entropies:
            await ben.JoinGame(game_id=game_id, entropy=entropy)
        await ann.StartGame(game_id=game_id)
        return (await ann.now(game_id)).view.secrets[0].hand

    assert await hand("a", "b", "") == await hand("b") != await hand("a")


async def test_a_game_stored_in_a_newer_format_is_refused_rather_than_misread(node, database_url):
    async with node() as anyone:
        game_id = await lobby(await anyone.player("Ann"))
    newer = f"UPDATE events SET format = {FORMAT + 1}"
    sql(database_url, f"SET session_replication_role = replica; {newer}")
    async with node() as anyone:
        with refused("GAME_UNREADABLE", "Revision 1"):
            await anyone.now(game_id)

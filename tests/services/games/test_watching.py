import asyncio
import hashlib

from citadels.eventstore.group_commit import GroupCommit
from citadels.services.games import folding, streams
from citadels.services.games.access import Access
from citadels.services.runtime import broadcast
from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, duel, finished, first_move, lobby
from tests.waiting import until


async def test_a_seat_sees_its_own_secrets_and_a_spectator_none(anyone, ann, ben):
    game_id = await duel(ann, ben)
    picked = await ann.answer(asked := await ann.now(game_id), first_move(asked))
    public, bens = await anyone.now(game_id), await ben.now(game_id)

    assert picked.action.notation == asked.view.prompt.offers[0].notation
    assert [(secrets.seat, len(secrets.hand)) for secrets in bens.view.secrets] == [(2, 4)]
    assert all(offer.label and offer.notation for offer in bens.view.prompt.offers)
    assert not any([public.view.secrets, public.view.deck, public.view.prompt.offers])
    assert not any([public.action.notation, bens.action.notation, public.game.seed])
    assert public == await ben.now(game_id, perspective={"spectator": True})


async def test_a_running_game_shows_no_other_eyes_by_any_call(anyone, ann, ben):
    game_id = await duel(ann, ben)
    for caller, eyes in (ann, {"seat": 2}), (ann, {"open": True}), (anyone, {"seat": 1}):
        for call in caller.now, caller.replay, caller.watch:
            with refused("STILL_SECRET"):
                await call(game_id, perspective=eyes)
    with refused("GAME_NOT_ENDED"):
        await ann.ExportGame(game_id=game_id)
    with refused("GAME_NOT_ENDED"):
        await ann.ForkGame(game_id=game_id, revision=4)
    with refused("UNKNOWN_SEAT"):
        await anyone.now(game_id, perspective={"seat": 0})


async def test_a_stream_opened_for_a_seat_does_not_show_its_next_holder(ann, ben, eve):
    game_id = await lobby(ann)
    await eve.JoinGame(game_id=game_id)
    stream = eve.updates(game_id, perspective={"seat": 2})
    await anext(stream)
    await ann.ClearSeat(game_id=game_id, seat=2)
    await ben.JoinGame(game_id=game_id)
    await ann.StartGame(game_id=game_id)

    *_, started = [await anext(stream) for _ in range(3)]
    assert (started.action.kind, started.seat) == (pb.ACTION_KIND_STARTED, 0)
    assert not started.view.secrets


async def test_any_revision_can_be_read_resumed_and_replayed_from(anyone, ann):
    game_id = await finished(ann)
    whole = await anyone.replay(game_id)
    for revision in 1, 7, len(whole) // 2, len(whole):
        assert await anyone.now(game_id, revision=revision) == whole[revision - 1]
        assert await anyone.replay(game_id, after_revision=revision) == whole[revision:]
        resumed = [update async for update in anyone.updates(game_id, after_revision=revision)]
        assert resumed == whole[revision:]
    assert [update async for update in anyone.updates(game_id)] == whole[-1:]
    for beyond in -1, len(whole) + 1:
        with refused("UNKNOWN_REVISION"):
            await anyone.now(game_id, revision=beyond)
        with refused("UNKNOWN_REVISION"):
            await anext(anyone.updates(game_id, after_revision=beyond))


async def test_an_ended_game_opens_its_seed_and_secrets_to_all(anyone, ann, ben):
    game_id = await abandoned_duel(ann, ben)
    *_, dealt, _, last = await anyone.replay(game_id, perspective={"open": True})

    assert hashlib.sha256(bytes.fromhex(last.game.seed)).hexdigest() == dealt.game.seed_hash
    assert (len(dealt.view.secrets), len(dealt.view.deck)) == (2, dealt.view.deck_size)
    assert (await anyone.now(game_id)).view == (await ben.now(game_id)).view == last.view
    assert not last.view.HasField("prompt")


async def test_a_stream_that_falls_behind_its_backlog_misses_nothing(anyone, ann, monkeypatch):
    monkeypatch.setattr(broadcast, "KEPT", 1)
    game_id = await lobby(ann, 5, host_only=True)
    stream = anyone.updates(game_id)
    seen = [await anext(stream)]
    await ann.StartGame(game_id=game_id, fill_with_bots=True)  # six events at once

    seen += [update async for update in stream]
    assert seen == await anyone.replay(game_id)


async def test_a_quiet_stream_gets_heartbeats(node, monkeypatch):
    monkeypatch.setattr(streams, "TICK_SECONDS", 0.01)
    async with node() as anyone:
        stream = anyone.WatchGame(game_id=await lobby(await anyone.player("Ann")))
        kinds = [(await anext(stream)).WhichOneof("kind") for _ in range(3)]
    assert kinds == ["update", "heartbeat", "heartbeat"]


async def test_frequent_heartbeats_start_with_the_first_message(node, monkeypatch):
    monkeypatch.setattr(streams, "TICK_SECONDS", 3600)
    monkeypatch.setattr(streams, "FREQUENT_TICK_SECONDS", 0.01)
    async with node() as anyone:
        game_id = await lobby(await anyone.player("Ann"))
        stream = anyone.WatchGame(game_id=game_id, frequent_heartbeats=True)
        kinds = [(await anext(stream)).WhichOneof("kind") for _ in range(4)]
    assert kinds[0] == "heartbeat"
    assert sorted(kinds) == ["heartbeat", "heartbeat", "heartbeat", "update"]


async def test_a_stream_that_resumes_with_nothing_to_send_says_so_at_once(anyone, ann):
    stream = anyone.WatchGame(game_id=await lobby(ann), after_revision=2)
    first = await asyncio.wait_for(anext(stream), streams.TICK_SECONDS - 1)
    assert first.heartbeat.time.seconds


async def test_sentences_labels_and_the_catalogue_follow_the_language(anyone, ann, ben):
    game_id = await duel(ann, ben)
    updates = [await ann.now(game_id, language=tag) for tag in ("", "fr-CA", "zh-TW", "tlh")]
    catalogs = [await anyone.GetCatalog(language=tag) for tag in ("", "fr-CA", "zh-TW", "tlh")]

    assert updates[0] == updates[3]
    for text in (
        lambda update: update.action.text,
        lambda update: update.facts[-1].text,
        lambda update: update.view.prompt.text,
        lambda update: str([offer.label for offer in update.view.prompt.offers]),
    ):
        assert len({*map(text, updates)}) == 3
    assert [catalog.language for catalog in catalogs] == ["en", "fr", "zh-Hant", "en"]
    edition = catalogs[1].editions[0]
    uniques = [district for district in edition.districts if district.type == "unique"]
    assert (len(edition.characters), len(uniques), len(edition.presets)) == (27, 30, 7)
    assert all(card.name and card.text for card in [*edition.characters, *uniques])


async def test_a_move_whose_caller_hangs_up_is_still_shown(node, monkeypatch):
    monkeypatch.setattr("citadels.services.games.follower.SWEEP_SECONDS", 3600)
    async with node() as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        stream = ann.updates(await duel(ann, ben))
        asked, write = await anext(stream), GroupCommit._write

        async def slow_write(commits, batch):
            move.cancel()
            await until(lambda: batch[0].outcome.cancelled())
            await write(commits, batch)

        monkeypatch.setattr(GroupCommit, "_write", slow_write)
        move = asyncio.create_task(ann.answer(asked, first_move(asked)))
        assert (await asyncio.wait_for(anext(stream), 30)).revision == asked.revision + 1


async def test_streams_that_resume_together_share_the_folding(node, monkeypatch):
    async with node() as anyone:
        game_id = await finished(await anyone.player("Ann"), {"seats": 2})
        whole = await anyone.replay(game_id)
    folded, evolve = [], folding.evolve
    monkeypatch.setattr(folding, "evolve", lambda *step: folded.append(1) or evolve(*step))
    monkeypatch.setattr(folding, "_PAGE", 7)
    together, game = asyncio.Barrier(18), Access.game

    async def once_all_have_come(*arguments):
        await together.wait()
        return await game(*arguments)

    monkeypatch.setattr(Access, "game", once_all_have_come)

    async def resume(behind):
        after = len(whole) - behind
        assert [one async for one in anyone.updates(game_id, after_revision=after)] == whole[after:]

    async with node() as anyone:
        await asyncio.gather(*map(resume, range(2, 20)))
    assert len(folded) == 2 * len(whole)

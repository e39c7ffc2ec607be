import asyncio

from citadels.client import Client
from citadels.eventstore import Hints
from citadels.services.chat import rooms, rows
from citadels.services.presenting import chat as presenting
from citadels.v1 import chat_pb2 as pb
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, duel, first_move, lobby
from tests.waiting import until


async def texts(caller, game_id):
    return [message.text for message in (await caller.ListMessages(game_id=game_id)).messages]


async def changes(caller, game_id):
    async for response in caller.WatchGame(game_id=game_id):
        if response.HasField("chat"):
            yield response.chat


async def test_players_read_the_spectators_room_only_once_the_game_has_ended(anyone, ann, ben, eve):
    game_id = await duel(ann, ben)
    revision = (await ann.now(game_id)).revision
    await eve.Say(game_id=game_id, text="Ann will lose")
    seated, watching = changes(ann, game_id), changes(anyone, game_id)
    assert (await anext(watching)).messages[0].room == pb.CHAT_ROOM_SPECTATORS
    said = (await ben.Say(game_id=game_id, text="Good luck")).message

    assert (said.name, said.player_id, said.room) == ("Ben", ben.id, pb.CHAT_ROOM_TABLE)
    assert await anext(seated) == await anext(watching) == pb.ChatChange(messages=[said])
    assert await texts(ann, game_id) == ["Good luck"]
    assert (await ann.now(game_id)).revision == revision
    await ben.LeaveGame(game_id=game_id)
    assert await texts(ben, game_id) == ["Good luck"]
    await ann.CancelGame(game_id=game_id)
    assert await texts(ann, game_id) == await texts(eve, game_id) == ["Ann will lose", "Good luck"]
    assert b"luck" not in (await ann.ExportGame(game_id=game_id)).record


async def test_text_stays_text_and_bad_text_is_refused_with_its_cause(ann):
    game_id = await lobby(ann)
    said = ["<img src=x onerror=alert(1)>", "'); DROP TABLE x; --%s {0} :id", "👩\u200d👧 市長"]
    for text in said:
        await ann.Say(game_id=game_id, text=f" {text} ")
    for text, cause in (" ", "empty"), ("x" * 501, "500"), ("\x1b[2J", "U+001B"), ("a\0", "U+0000"):
        with refused("BAD_REQUEST", cause):
            await ann.Say(game_id=game_id, text=text)
    assert await texts(ann, game_id) == said


async def test_a_repeat_on_any_node_says_nothing_twice_and_a_lost_hint_only_delays(
    node, monkeypatch
):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(rooms, "SWEEP_SECONDS", 0.05)
    async with node() as one, node() as other:
        ann = await one.player("Ann")
        game_id = await lobby(ann)
        repeats = [ann.at(at).Say(game_id=game_id, text="A", request_id="r") for at in (one, other)]
        first, second = await asyncio.gather(*repeats)
        stream = changes(other, game_id)
        assert [*(await anext(stream)).messages] == [first.message] == [second.message]
        await ann.Say(game_id=game_id, text="B")
        assert [message.text for message in (await anext(stream)).messages] == ["B"]


async def test_a_room_keeps_its_latest_messages_and_a_player_may_say_only_so_much(
    node, monkeypatch
):
    monkeypatch.setattr(rows, "KEPT", 2)
    async with node(limits={"chats_per_minute": 3}) as anyone:
        ann, eve = await anyone.player("Ann"), await anyone.player("Eve")
        game_id = await lobby(ann)
        await ann.Say(game_id=game_id, text="Hello")
        for text in "123":
            await eve.Say(game_id=game_id, text=text)
        with refused("RATE_LIMITED", "for one player"):
            await eve.Say(game_id=game_id, text="4")
        with refused("RATE_LIMITED"):
            await eve.MutePlayer(player_id=ann.id)
        assert await texts(anyone, game_id) == ["Hello", "2", "3"]


async def test_a_muted_player_is_hidden_from_the_one_who_muted_it_alone(ann, ben):
    game_id = await duel(ann, ben)
    rude = (await ben.Say(game_id=game_id, text="Rude")).message
    stream = changes(ann, game_id)
    await anext(stream)
    for _ in range(2):
        await ann.MutePlayer(player_id=ben.id)
    await ben.Say(game_id=game_id, text="Ruder")

    assert await anext(stream) == pb.ChatChange(removed_ids=[rude.id])
    heard = await ann.ListMessages(game_id=game_id)
    assert heard == pb.ListMessagesResponse(muted=[{"player_id": ben.id, "name": "Ben"}])
    assert await texts(ben, game_id) == ["Rude", "Ruder"]
    await ann.MutePlayer(player_id=ben.id, unmute=True)
    assert await texts(ann, game_id) == ["Rude", "Ruder"]
    await ann.MutePlayer(player_id="nobody\0")
    with refused("BAD_REQUEST", "yourself"):
        await ann.MutePlayer(player_id=ann.id)


async def test_erasing_a_player_takes_its_words_and_pruning_a_game_its_chat(
    anyone, ann, ben, eve, database_url, operator
):
    ended, running = await abandoned_duel(ann, ben), await duel(ann, ben)
    await ann.Say(game_id=ended, text="Well played")
    await ann.Say(game_id=running, text="Again")
    gone = [(await eve.Say(game_id=game, text="Mine")).message.id for game in (running, ended)]
    stream = changes(anyone, running)
    await anext(stream)

    await eve.ErasePlayer()
    assert await anext(stream) == pb.ChatChange(removed_ids=gone[:1])
    assert await texts(ann, ended) == ["Well played"]
    assert await operator.prune(-1000, dry_run=False) == 1
    assert sql(database_url, "SELECT text FROM chat_messages") == [("Again",)]


async def test_a_moderator_deletes_a_message_and_mutes_its_speaker(ann, ben, eve, appoint):
    await appoint(eve)
    game_id = await duel(ann, ben, private=True)
    rude = (await ben.Say(game_id=game_id, text="Rude")).message
    stream = changes(ann, game_id)
    await anext(stream)
    await until(lambda: _is_moderator(eve))

    assert [*(await eve.InspectChat(game_id=game_id)).messages] == [rude]
    for _ in range(2):
        await eve.DeleteMessage(message_id=rude.id, reason="Abuse")
    assert await anext(stream) == pb.ChatChange(removed_ids=[rude.id])
    act, _appointment = (await eve.ListActs()).acts
    assert (act.author_id, act.player_id, act.detail) == (eve.id, ben.id, "Rude")
    await eve.SetMuted(player=ben.id, muted=True)
    with refused("MUTED"):
        await ben.Say(game_id=game_id, text="Ruder")


async def test_a_barred_player_cannot_go_on_talking_as_a_spectator(ann, eve):
    game_id = await lobby(ann, 3)
    await eve.JoinGame(game_id=game_id)
    await ann.BarPlayer(game_id=game_id, player_id=eve.id)
    with refused("BARRED"):
        await eve.Say(game_id=game_id, text="Let me in")


async def test_a_speakers_new_name_replaces_the_old_one_on_open_screens(anyone, ann, eve):
    game_id = await lobby(ann)
    said = (await eve.Say(game_id=game_id, text="Hello")).message
    stream = changes(anyone, game_id)
    await anext(stream)
    await eve.RenamePlayer(name="Evelyn")
    said.name = "Evelyn"
    assert await anext(stream) == pb.ChatChange(messages=[said])


async def test_an_invitee_speaks_at_the_table(ann, ben):
    game_id = await lobby(ann, invited=[ben.id])
    await ben.Say(game_id=game_id, text="One moment")
    assert await texts(ann, game_id) == ["One moment"]


async def test_long_rooms_go_out_in_small_pieces_that_are_encoded_once(anyone, ann, monkeypatch):
    game_id, long = await lobby(ann), "🏰" * 500
    said = [(await ann.Say(game_id=game_id, text=long)).message for _ in range(20)]
    encoded, to_message = [], presenting._to_message
    monkeypatch.setattr(presenting, "_to_message", lambda *x: encoded.append(x) or to_message(*x))
    streams = [changes(anyone, game_id) for _ in range(5)]
    for stream in streams:
        pieces = [await anext(stream) for _ in range(3)]
        assert [message for piece in pieces for message in piece.messages] == said
        assert max(piece.ByteSize() for piece in pieces) < 20_000
    assert len(encoded) == len(said)

    last = (await ann.Say(game_id=game_id, text="Done")).message
    assert [await anext(stream) for stream in streams] == [pb.ChatChange(messages=[last])] * 5
    assert len(encoded) == len(said) + 2  # for the speaker's answer, and for all the streams


async def _is_moderator(caller):
    return (await caller.GetPlayer()).player.moderator


async def test_the_client_yields_only_updates_and_hands_chat_to_its_listener(anyone, ann, ben):
    game_id, heard = await duel(ann, ben), asyncio.Queue()
    async with Client(anyone.node.address, token=ben.token) as client:
        said = await client.say(game_id, "Hello")
        updates = client.watch_game(game_id, on_chat=heard.put)
        first, second = await anext(updates), asyncio.ensure_future(anext(updates))
        assert await heard.get() == said
        await ann.answer(asked := await ann.now(game_id), first_move(asked))
        assert (await second).revision == first.revision + 1
        await updates.aclose()
        await client.mute_player(ann.id)
        assert [*(await client.list_messages(game_id)).messages] == [said]

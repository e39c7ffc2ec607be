import json

from citadels.tables.verify import Verifier
from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, finished, has_ended, lobby, stored

OPEN = {"open": True}
BOTS = {"bots": ["greedy"] * 4, "host_only": True, "start_when_full": True}


def play_of(updates):
    """What happened on the board, without the sentences that hold names."""
    for update in updates:
        update.view.prompt.ClearField("text")
        for offer in update.view.prompt.offers:
            offer.ClearField("label")
        for fact in update.facts:
            fact.ClearField("text")
    return [(update.time, list(update.facts), update.view) for update in updates]


async def test_an_imported_game_replays_like_its_original_and_belongs_to_nobody(anyone, ann, eve):
    game_id = await finished(ann)
    record = (await anyone.ExportGame(game_id=game_id)).record
    assert json.loads(record.splitlines()[0])["players"] == {"player_1": "Ann"}
    assert ann.id.encode() not in record
    assert ann.token.encode() not in record

    game = (await eve.ImportGame(record=record)).game

    assert (game.imported, game.host_id) == (True, "")
    assert game.id != game_id
    assert not any(seat.player_id for seat in game.seats)
    assert [mine.id for mine in (await ann.ListGames(mine=True)).games] == [game_id]
    assert (await eve.ListGames(imported=True)).games == [game]
    original, copy = [await anyone.replay(one, perspective=OPEN) for one in (game_id, game.id)]
    assert play_of(copy) == play_of(original)
    again = (await anyone.ExportGame(game_id=game.id)).record
    assert again.splitlines()[1:] == record.splitlines()[1:]


async def test_importing_is_safe_to_repeat_and_a_bad_record_stores_nothing(ann, ben, database_url):
    record = (await ann.ExportGame(game_id=await abandoned_duel(ann, ben))).record
    first = await ann.ImportGame(record=record)
    before = stored(database_url)

    assert (
        await ann.ImportGame(record=b"\xef\xbb\xbf" + record.replace(b"\n", b"\r\n\r\n")) == first
    )
    with refused("BAD_RECORD", "Line 7"):
        await ann.ImportGame(record=record[:-9])
    with refused("TOO_LARGE", "4194304"):
        await ann.ImportGame(record=record + b"\n" * 2**22)
    assert stored(database_url) == before


async def test_a_private_games_record_holds_no_code_and_is_imported_as_private(anyone, ann, ben):
    game_id = await abandoned_duel(ann, ben, private=True)
    code = (await ann.GetGame(game_id=game_id)).invite_code
    record = (await anyone.ExportGame(invite_code=code)).record
    assert code.replace("-", "").encode() not in record.upper()

    made = await ben.ImportGame(record=record)

    assert not (await anyone.ListGames()).games
    assert (await anyone.GetGame(invite_code=made.invite_code)).update.game == made.game


async def test_a_fork_goes_on_from_the_same_board_with_the_deck_shuffled_again(anyone, ann, eve):
    game_id = await finished(ann)
    for revision in 60, 30:  # and then the fork's own fork
        made = await eve.ForkGame(game_id=game_id, revision=revision, options=BOTS)
        await eve.until(made.game.id, has_ended)
        parent = await anyone.now(game_id, revision=revision, perspective=OPEN)
        updates = await anyone.replay(made.game.id, perspective=OPEN)
        child = next(update for update in updates if update.action.kind == pb.ACTION_KIND_STARTED)

        assert (child.view.seats, child.view.secrets) == (parent.view.seats, parent.view.secrets)
        assert child.view.prompt.offers[0].move == parent.view.prompt.offers[0].move
        assert sorted(child.view.deck) == sorted(parent.view.deck)
        assert child.view.deck != parent.view.deck
        assert child.game.seed_hash != parent.game.seed_hash
        assert child.game.from_position
        assert child.game.forked_from == pb.ForkPoint(game_id=game_id, revision=revision)
        for eyes in OPEN, {"seat": 2}, {"spectator": True}:
            old, new = [
                await anyone.replay(one, perspective=eyes) for one in (game_id, made.game.id)
            ]
            led_here = [f for one in old[:revision] for f in (*one.earlier_facts, *one.facts)]
            earlier = [fact for one in new for fact in one.earlier_facts]
            assert [(f.kind, f.cards) for f in earlier] == [(f.kind, f.cards) for f in led_here]
        game_id = made.game.id
        verifier = Verifier((await anyone.ExportGame(game_id=game_id)).record)
        list(verifier)
        assert verifier.history[-1].outline.end_reason == "finished"


async def test_a_private_games_fork_stays_private(anyone, ann, ben):
    game_id = await abandoned_duel(ann, ben, private=True)
    await ben.CreateGame(request_id="r", options={"private": True})
    made = await ben.ForkGame(game_id=game_id, revision=4, request_id="r")

    assert (made.game.private, made.seat, bool(made.invite_code)) == (True, 1, True)
    assert made.game.forked_from.game_id == game_id
    assert made == await ben.ForkGame(game_id=game_id, revision=4, request_id="r")
    assert not (await anyone.ListGames()).games


async def test_there_is_no_fork_or_record_without_play(ann):
    game_id, unstarted = await finished(ann, {"seats": 2}), await lobby(ann)
    await ann.CancelGame(game_id=unstarted)
    last = (await ann.now(game_id)).revision
    for revision, reason in [
        (0, "BAD_REQUEST"),
        (1, "GAME_NOT_STARTED"),
        (last, "GAME_ENDED"),
        (last + 1, "UNKNOWN_REVISION"),
    ]:
        with refused(reason):
            await ann.ForkGame(game_id=game_id, revision=revision)
    with refused("GAME_NOT_STARTED"):
        await ann.ExportGame(game_id=unstarted)

"""Uses what stands beside the games: accounts, ratings, tournaments, chat, reviews, moderation."""

import asyncio
import contextlib

from citadels import bots, engine
from citadels.services.notices.settings import SmtpServer
from citadels.services.players.moderation import OperatorActs
from citadels.tables import records
from citadels.tables.simulated import history_of
from citadels.tables.table import Occupant
from tests.postgres import open_database
from tests.released.stored import ACCOUNT
from tests.services.callers import Refused, refused
from tests.services.endings import thrown_away
from tests.services.notices.receivers import MailServer, PushService, link_in
from tests.services.stages import duel, lobby
from tests.waiting import until

CLOCK = {"time_limit": {"seconds": 3600}}


async def use_features(url, anyone, ann, ben, cy):
    """Returns the calls that read it all back, as (caller, name, fields)."""
    troll, program = await anyone.player("Troll"), await anyone.player("Program")
    await ann.Register(**ACCOUNT)
    await anyone.SignIn(**ACCOUNT)
    with refused("WRONG_PASSWORD"):
        await anyone.SignIn(**ACCOUNT | {"password": "a wrong one"})
    await program.DeclareProgram()

    table = await arrange(ann, ben, cy, troll)
    await replace_idle(ann, ben)
    await import_simulated(ann)
    await moderate(url, ann, cy, troll, table)
    cup = await hold_tournament(ann, ben, cy)
    await play_matched(ann, program)
    await report_and_block(anyone, ann, ben, cy, table)
    await cy.FindGame(setup={"seats": 5})

    reviewed, _ = await thrown_away(ann)
    async for _ in ann.ReviewGame(game_id=reviewed):
        pass

    async def rated():
        return (await ann.GetProfile()).profile.games == 2

    await until(rated)
    return [
        *[(one, "GetPlayer", {}) for one in (ann, cy, troll, program)],
        *[(anyone, "GetProfile", {"player_id": one.id}) for one in (ann, ben, program)],
        (ben, "GetTournament", cup),
        (ben, "ListTournaments", {"mine": True}),
        *[(one, "ListMessages", {"game_id": table}) for one in (ann, ben)],
        (cy, "ListActs", {}),
        (cy, "ListReports", {"closed_too": True}),
        (ben, "ListBlocked", {}),
        (anyone, "WatchFeed", {"no_follow": True}),
    ]


async def arrange(ann, ben, cy, troll):
    """A waiting room with talk, a crown, a bar and invitations."""
    game = {"game_id": await lobby(ann, 4, invited=[ben.id, cy.id])}
    await cy.DeclineInvitation(**game)
    for player in ben, troll:
        await player.JoinGame(**game)
        await player.Say(**game, text="<b>Prêts ?</b> 好")
    await ben.MutePlayer(player_id=troll.id)
    await ann.BarPlayer(**game, player_id=troll.id)
    await ann.SetCrown(**game, seat=2)
    await ann.StartGame(**game, fill_with_bots=True)
    await ben.LeaveGame(**game)
    await ann.CancelGame(**game)
    return game["game_id"]


async def replace_idle(ann, ben):
    game_id = await duel(ben, ann, time_limit={"seconds": 1})

    async def replaced():
        with contextlib.suppress(Refused):
            return await ben.ReplaceWithBot(game_id=game_id, seat=2)

    await until(replaced)
    await ben.CancelGame(game_id=game_id)


async def import_simulated(ann):
    setup = engine.Setup(seats=2)
    game = bots.play(engine.Game.create(setup, b"seed"), [bots.load("greedy", 1)] * 2)
    history = history_of(setup, b"seed", [Occupant(bot="greedy")] * 2, game.events)
    await ann.ImportGame(record=b"".join(records.write("simulated", history, {})))


async def moderate(url, ann, moderator, troll, table):
    async with open_database(url) as database:
        await OperatorActs(database).set_moderator(moderator.id, moderator=True)
    rude = await ann.Say(game_id=table, text="Rude")
    await moderator.DeleteMessage(message_id=rude.message.id, reason="Rude")
    await moderator.AbortGame(game_id=await duel(ann, troll), reason="Stuck")
    await moderator.ImposeName(player=troll.id, name="Guest", reason="A rude name")
    await moderator.VoidPlayer(player=troll.id)
    await moderator.SetMuted(player=troll.id, muted=True)
    await moderator.SetBanned(player=troll.id, banned=True, reason="Spam")


async def report_and_block(anyone, ann, ben, moderator, table):
    """Also a warning, an invitation to the site, and a muted player who erases themselves."""
    await ann.Report(player_id=ben.id, game_id=table, text="Slow")
    await moderator.WarnPlayer(player=ben.id, text="Please keep up.")
    await moderator.CreateSiteInvitation(uses=3, note="The club")
    gone, account = await anyone.player("Gone"), {"username": "gone", "password": "an old password"}
    await gone.Register(**account)
    await ben.BlockPlayer(player_id=(await anyone.player("Pest")).id)
    await moderator.SetMuted(player=gone.id, muted=True, duration={"seconds": 3600})
    await gone.ErasePlayer()


async def use_notices(start_node):
    """A player with no game, so that no later node has anything to send to these addresses."""
    async with PushService() as push, MailServer() as smtp:
        mail = SmtpServer.at(smtp.url + "?from=site@site.test")
        async with start_node(push_hosts=(push.origin,), smtp=mail) as anyone:
            player = await anyone.player("Reader")
            account = {"username": "reader", "password": "an old password"}
            await player.Register(**account)
            changed = await player.ChangePassword(**account, new_password="a new password")
            player.token = changed.token
            await player.SetEmail(email="reader@site.test", password="a new password")
            await anyone.ConfirmEmail(code=link_in(await smtp.until(1)))
            await player.ChooseNotices(turn_off=["NOTICE_KIND_END"])
            browser = await push.subscribed(player, label="Phone")
            await player.SendTestNotice()
            await browser.until(1)
            await smtp.until(2)


async def hold_tournament(ann, ben, cy):
    """A rated one of one round, played to its end."""
    made = await ann.CreateTournament(
        name="Coupe 杯", rounds=1, setup={"seats": 2}, rated=True, **CLOCK
    )
    cup = {"tournament_id": made.tournament.id}
    for player in ann, ben, cy:
        await player.JoinTournament(**cup)
    await ann.RemoveEntrant(**cup, player_id=cy.id)
    [game_id] = (await ann.StartTournament(**cup)).tournament.rounds[0].game_ids
    await asyncio.gather(ann.play(game_id), ben.play(game_id))

    async def finished():
        return (await ann.GetTournament(**cup)).tournament.finished

    await until(finished)
    return cup


async def play_matched(*players):
    found = [await one.FindGame(setup={"seats": 2}, rated=True, **CLOCK) for one in players]
    await asyncio.gather(*(one.play(found[-1].game.id) for one in players))

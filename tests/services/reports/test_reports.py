"""Reports, from filing to closing, and what a moderator can find out."""

from citadels.services.runtime.schema import prune_old
from citadels.v1 import admin_pb2, report_pb2
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import duel, lobby
from tests.waiting import until


async def queue(mod, **filters):
    return (await mod.ListReports(**filters)).reports


async def test_evidence_outlasts_the_chat_and_the_offender_but_not_its_time(
    ann, ben, mod, database, database_url
):
    game_id = await duel(ann, ben, private=True)
    insult = (await ben.Say(game_id=game_id, text="An insult")).message
    for number in range(21):
        await ben.Say(game_id=game_id, text=f"Padding {number}")
    for _ in range(2):
        await ann.Report(player_id=ben.id, game_id=game_id, message_id=insult.id, text="So\nrude")
    await ben.ErasePlayer()

    [report] = await queue(mod)
    assert (report.player_name, report.reporter_name, report.text) == ("Ben", "Ann", "So rude")
    assert (report.messages[0].id, report.messages[0].text) == (report.message_id, "An insult")
    assert (len(report.messages), report.messages[-1].text) == (20, "Padding 20")
    [own] = (await ann.ListOwnReports()).reports
    assert (own.state, own.messages) == (report_pb2.REPORT_STATE_OPEN, [])

    await mod.CloseReport(report_id=report.id, acted_on=True, reason="Gone already")
    await mod.CloseReport(report_id=report.id)
    assert (await ann.ListOwnReports()).reports[0].state == report_pb2.REPORT_STATE_ACTED_ON
    kinds = [act.kind for act in (await mod.ListActs()).acts]
    assert kinds == [admin_pb2.ACT_KIND_UPHOLD_REPORT, admin_pb2.ACT_KIND_APPOINT]
    assert await queue(mod) == []

    await ann.ErasePlayer()
    assert (await queue(mod, closed_too=True))[0].reporter_id == ""
    sql(database_url, "UPDATE reports SET at = now() - interval '181 days'")
    await database.transact(prune_old)
    assert await queue(mod, closed_too=True) == []


async def test_a_report_needs_a_real_player_and_a_game_that_the_reporter_may_see(
    anyone, ann, ben, eve
):
    private, public = await duel(ann, ben, private=True), await lobby(ann)
    for reason, caller, fields in [
        ("TOKEN_MISSING", anyone, {"player_id": ben.id}),
        ("BAD_REQUEST", ben, {"player_id": ben.id}),
        ("PLAYER_NOT_FOUND", ann, {"player_id": "no\x00body"}),
        ("GAME_NOT_FOUND", eve, {"player_id": ben.id, "game_id": private}),
        ("BAD_REQUEST", eve, {"player_id": ben.id, "game_id": public}),
        ("BAD_REQUEST", ann, {"player_id": ben.id, "text": "x" * 1001}),
        ("BAD_REQUEST", ann, {"player_id": ben.id, "text": "\x1b[2J"}),
    ]:
        with refused(reason):
            await caller.Report(**fields)
    for number in range(20):
        await ann.Report(player_id=ben.id, text=str(number), message_id="\x00")
    with refused("RATE_LIMITED"):
        await ann.Report(player_id=ben.id)


async def test_a_moderator_learns_nothing_of_reports_about_them_or_of_their_own_spectators(
    ann, eve, mod
):
    game_id = await duel(mod, ann)
    await eve.Say(game_id=game_id, text="Take the Assassin!")
    await ann.Report(player_id=mod.id)
    await ann.Report(player_id=eve.id)
    [report] = await queue(mod)
    assert (report.player_id, report.messages) == (eve.id, [])
    assert (await mod.InspectPlayer(player=eve.id)).messages == []
    with refused("REPORT_NOT_FOUND"):
        await mod.CloseReport(report_id=(await ann.ListOwnReports()).reports[1].id)


async def test_a_moderator_replays_only_a_reported_private_game_that_has_ended(ann, ben, mod):
    game_id, other = await duel(ann, ben, private=True), await duel(ann, ben, private=True)
    await ann.Report(player_id=ben.id, game_id=game_id)
    [report] = await queue(mod)
    with refused("GAME_NOT_ENDED"):
        await mod.OpenReportedGame(report_id=report.id, game_id=game_id)
    for one in game_id, other:
        await ben.Resign(game_id=one)
    with refused("BAD_REQUEST"):
        await mod.OpenReportedGame(report_id=report.id, game_id=other)
    with refused("NOT_MODERATOR"):
        await ann.OpenReportedGame(report_id=report.id, game_id=game_id)

    code = (await mod.OpenReportedGame(report_id=report.id, game_id=game_id)).invite_code
    assert await mod.replay(game_id, invite_code=code)
    [act] = (await mod.ListActs(player=ben.id)).acts
    assert (act.kind, act.author_id, act.game_id) == (admin_pb2.ACT_KIND_LOOK, mod.id, game_id)


async def given_away(winner, loser):
    options = {"rated": True, "time_limit": {"seconds": 600}, "start_when_full": True}
    game_id = (await winner.CreateGame(setup={"seats": 2}, options=options)).game.id
    await loser.JoinGame(game_id=game_id)
    await loser.Resign(game_id=game_id)
    return game_id


async def test_a_void_game_is_no_sign_of_traded_wins(ann, ben, mod):
    games = [await given_away(ann, ben) for _ in range(5)]
    await mod.VoidGame(game_id=games.pop())
    games += [await given_away(ann, ben) for _ in range(2)]
    for report in await until(lambda: queue(mod)):
        assert set(report.game_ids) == set(games)


async def test_the_server_reports_traded_wins_once_and_the_dossier_shows_them(ann, ben, mod):
    for _ in range(7):
        game_id = await given_away(ann, ben)
    await ann.Say(game_id=game_id, text="Thanks")

    async def both():
        return found if len(found := await queue(mod, player=ann.id)) > 1 else None

    assert {(one.pattern, one.player_id, one.other_name) for one in await until(both)} == {
        (report_pb2.REPORT_PATTERN_SAME_PAIR, ann.id, "Ben"),
        (report_pb2.REPORT_PATTERN_EARLY_FORFEITS, ann.id, ""),
    }
    dossier = await mod.InspectPlayer(player=ann.id)
    assert [(one.name, one.games, one.wins) for one in dossier.opponents] == [("Ben", 7, 7)]
    assert [one.text for one in dossier.messages] == ["Thanks"]
    assert dossier.create_time.seconds > 0


async def test_a_moderator_finds_a_guest_by_name_or_by_a_tables_link(anyone, ann, ben, mod):
    await anyone.player("Joanna")
    made = await ann.CreateGame(setup={"seats": 2}, options={"private": True})

    async def names(text):
        return [one.name for one in (await mod.Search(text=text)).players]

    assert await names(" aNN ") == ["Ann", "Joanna"]
    assert await names(ben.id) == ["Ben"]
    for nothing in "%", "_", "", "\x00":
        assert await names(nothing) == []
    for link in made.game.id, made.invite_code, f"https://example.org/game/{made.game.id}":
        assert await names(link) == ["Ann"]
        assert (await mod.Search(text=link)).game.id == made.game.id

"""The ways in which a person comes and goes, against the places where they appear.

Each row happens to Ben, in a `Scene` of his own. Each column is a method of it, and they are called
in order. A cell in capitals is a refusal's reason.
"""

from functools import partial

import pytest

from citadels.tables import clock
from tests.services.collisions.grids import cells_of, end_notices, exported, play_until, read_grid
from tests.services.stages import lobby
from tests.services.tournaments.test_running import Cup

GRID = read_grid("""
            private_table   with_its_code   public_table   new_invitation    search
invited     ok              ok              ok             ok                together
withdrawn   GAME_NOT_FOUND  ok              ok             ok                together
barred      BARRED          BARRED          ok             ok                together
blocked     ok              ok              BARRED         ok                apart
muted       ok              ok              ok             ok                together
banned      BANNED          BANNED          BANNED         PLAYER_NOT_FOUND  apart
erased      TOKEN_INVALID   TOKEN_INVALID   TOKEN_INVALID  PLAYER_NOT_FOUND  apart
resigned    ok              ok              ok             ok                together
timed_out   ok              ok              ok             ok                together
left_cup    ok              ok              ok             ok                together
removed     ok              ok              ok             ok                together

            seat      taking_it_back  standings  other_cup      own_cup        rejoining
invited     own       ok              in         ok             ok             ok
withdrawn   own       ok              in         ok             ok             ok
barred      own       ok              in         ok             ok             ok
blocked     own       ok              in         BARRED         ok             ok
muted       own       ok              in         ok             MUTED          ok
banned      held      BANNED          out        BANNED         BANNED         BANNED
erased      held      TOKEN_INVALID   out        TOKEN_INVALID  TOKEN_INVALID  TOKEN_INVALID
resigned    resigned  GAME_ENDED      in         ok             ok             ok
timed_out   held      ok              in         ok             ok             ok
left_cup    held      ok              out        ok             ok             ok
removed     resigned  GAME_ENDED      out        ok             ok             BARRED

            old_message  speaking       result   rating            notice  rematch
invited     shown        heard          won      same              won     offered
withdrawn   shown        heard          won      same              won     offered
barred      shown        heard          won      same              won     offered
blocked     hidden       unheard        won      same              won     hidden
muted       shown        MUTED          won      same              won     offered
banned      shown        BANNED         forfeit  fell              -       BANNED
erased      hidden       TOKEN_INVALID  forfeit  PLAYER_NOT_FOUND  -       TOKEN_INVALID
resigned    shown        heard          forfeit  fell              -       offered
timed_out   shown        heard          forfeit  fell              lost    offered
left_cup    shown        heard          forfeit  fell              lost    offered
removed     shown        heard          forfeit  fell              -       offered

            report_of_him  report_by_him  export         in_anns_export  picture
invited     whole          whole          his_own        named           named
withdrawn   whole          whole          his_own        named           named
barred      whole          whole          his_own        named           named
blocked     whole          whole          his_own        named           named
muted       whole          whole          his_own        named           named
banned      whole          whole          his_own        named           named
erased      whole          wordless       TOKEN_INVALID  nameless        nameless
resigned    whole          whole          his_own        named           named
timed_out   whole          whole          his_own        named           named
left_cup    whole          whole          his_own        named           named
removed     whole          whole          his_own        named           named
""")

NOTE = "Ann told us"  # a moderator's, which Ben must never read
SOUGHT = {"setup": {"seats": 4}}


class Scene:
    """Ben is invited to Ann's private table, plays her in her rated cup, and seeks another game.

    He has spoken, gets notices, and each has reported the other.
    """

    async def set(self, ann, ben, mod, push, settled, monkeypatch):
        self.ann, self.ben, self.mod = ann, ben, mod
        self.settled, self.monkeypatch = settled, monkeypatch
        self.browser = await push.subscribed(ben)
        made = await ann.CreateGame(options={"private": True, "invited": [ben.id]})
        self.table, self.code = {"game_id": made.game.id}, made.invite_code
        self.cup = await Cup.of(ann, ann, ben, rated=True, round_break={"seconds": 600})
        [self.game_id] = (await self.cup.start()).game_ids
        self.game = {"game_id": self.game_id}
        self.number = (await ben.now(self.game_id)).seat
        await play_until(lambda now: now.view.prompt.seat != self.number, self.game_id, ben)
        await ben.Say(**self.game, text="Rude words")
        await ann.Report(**self.game, player_id=ben.id, text="Ann's complaint")
        await ben.Report(**self.game, player_id=ann.id, text="Ben's complaint")
        await mod.CloseReport(report_id=(await self._report_about(ben)).id, reason=NOTE)
        await ann.GetPreview(**self.game, with_picture=True)
        await ben.FindGame(**SOUGHT)

    # The rows

    async def invited(self):
        pass

    async def withdrawn(self):
        await self.ann.ClearSeat(**self.table, seat=2)

    async def barred(self):
        await self.ann.BarPlayer(**self.table, player_id=self.ben.id)

    async def blocked(self):
        await self.ann.BlockPlayer(player_id=self.ben.id)

    async def muted(self):
        await self.mod.SetMuted(player=self.ben.id, muted=True, reason=NOTE)

    async def banned(self):
        await self.mod.SetBanned(player=self.ben.id, banned=True, reason=NOTE)

    async def erased(self):
        await self.ben.ErasePlayer()

    async def resigned(self):
        await self.ben.Resign(**self.game)

    async def timed_out(self):
        def due(table, timing, usual=clock.due):
            is_his = table.outline.player_at(table.waiting_on) == self.ben.id
            return table.prompt_at if is_his else usual(table, timing)

        with self.monkeypatch.context() as patched:
            patched.setattr(clock, "due", due)
            await play_until(
                lambda now: now.game.seats[self.number - 1].bot, self.game_id, self.ann
            )

    async def left_cup(self):
        await self.ben.LeaveTournament(**self.cup.named)

    async def removed(self):
        await self.ann.RemoveEntrant(**self.cup.named, player_id=self.ben.id)

    # The columns

    async def private_table(self):
        await self.ben.ListMessages(**self.table)

    async def with_its_code(self):
        await self.ben.JoinGame(**self.table, invite_code=self.code)

    async def public_table(self):
        await self.ben.JoinGame(game_id=await lobby(self.ann))

    async def new_invitation(self):
        await self.ben.JoinGame(game_id=await lobby(self.ann, invited=[self.ben.id]))

    async def search(self):
        return "together" if self.ben.id in str(await self.ann.FindGame(**SOUGHT)) else "apart"

    async def seat(self):
        seat = (await self.ann.now(self.game_id)).game.seats[self.number - 1]
        return "resigned" if seat.resigned else "held" if seat.bot else "own"

    async def taking_it_back(self):
        was_held = await self.seat() == "held"
        await self.ben.JoinGame(**self.game)
        assert await self.seat() == "own"
        if was_held:
            await self.ben.LeaveGame(**self.game)

    async def standings(self):
        [row] = [one for one in (await self.cup.now()).standings if one.player_id == self.ben.id]
        return "out" if row.withdrawn else "in"

    async def other_cup(self):
        await Cup.of(self.ann, self.ben)

    async def own_cup(self):
        await Cup.of(self.ben)

    async def rejoining(self):
        await self.ben.JoinTournament(**self.cup.named)

    async def old_message(self):
        return "shown" if "Rude" in str(await self.ann.ListMessages(**self.game)) else "hidden"

    async def speaking(self):
        await self.ben.Say(**self.game, text="Again")
        return "heard" if "Again" in str(await self.ann.ListMessages(**self.game)) else "unheard"

    async def result(self):
        """Ann resigns, unless the game is over."""
        if not (await self.ann.now(self.game_id)).game.results:
            await self.ann.Resign(**self.game)
        await self.settled()
        own = (await self.ann.now(self.game_id)).game.results[self.number - 1]
        return {(1, False): "won", (2, True): "forfeit"}[own.place, own.forfeit]

    async def rating(self):
        """A win by so early a forfeit earns nothing."""
        rating = (await self.ann.GetProfile(player_id=self.ben.id)).profile.rating
        return "fell" if rating < 1500 else "same" if rating == 1500 else "rose"

    async def notice(self):
        return end_notices(self.browser, self.game_id)

    async def rematch(self):
        await self.ben.RematchGame(**self.game)
        return "offered" if (await self.ann.GetGame(**self.game)).rematch_game_id else "hidden"

    async def report_of_him(self):
        report = await self._report_about(self.ben)
        evidence = report.player_name, [one.text for one in report.messages]
        return "whole" if evidence == ("Ben", ["Rude words"]) else evidence

    async def report_by_him(self):
        report = await self._report_about(self.ann)
        words = {("Ben", "Ben's complaint"): "whole", ("", ""): "wordless"}
        return words[report.reporter_name, report.text]

    async def export(self):
        text = str(await exported(self.ben))
        assert "Rude words" in text
        leaks = [one for one in (NOTE, "Ann's compl", "dismiss_report", self.mod.id) if one in text]
        return leaks or "his_own"

    async def in_anns_export(self):
        files = await exported(self.ann)
        assert "Rude" not in str(files)
        return "named" if '"Ben"' in files[f"records/{self.game_id}.jsonl"] else "nameless"

    async def picture(self):
        show = partial(self.ann.GetPreview, with_picture=True)
        previews = await show(**self.game), await show(**self.cup.named)
        [named] = {
            "Ben" in str(text) for one in previews for text in (one.description, one.picture)
        }
        return "named" if named else "nameless"

    async def _report_about(self, player):
        reports = (await self.mod.ListReports(closed_too=True)).reports
        return next(one for one in reports if one.player_id == player.id)


@pytest.mark.parametrize("row", GRID)
async def test_each_place_shows_what_became_of_ben(row, ann, ben, mod, push, settled, monkeypatch):
    scene = Scene()
    await scene.set(ann, ben, mod, push, settled, monkeypatch)
    await getattr(scene, row)()
    assert await cells_of(scene, GRID[row]) == GRID[row]

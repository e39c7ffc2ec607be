"""The ways in which a game ends or changes, against all that reads it.

Each row happens in a `Scene` of its own, on one node. Each column is a method of that scene, which
reads on another node that had read the game before. A cell in capitals is a refusal's reason.
"""

import pytest

from citadels.v1 import table_pb2 as pb
from tests.replicas import back_up, restore
from tests.services.collisions.grids import cells_of, end_notices, exported, play_until, read_grid
from tests.services.tournaments.test_running import Cup

GRID = read_grid("""
             get_game        lists    feed     bens_rating  anns_wins  standings  notice
take_back    running         running  running  same         0/0        0:0        -
undo_resign  won             won      won      fell         1/1        2:0        won
resignation  won             won      won      fell         1/1        2:0        won
claim        won             won      won      fell         1/1        2:0        won
void         void            void     void     same         1/1        2:0        won
abort        aborted         aborted  aborted  same         0/0        1:1        stopped
prune        GAME_NOT_FOUND  -        won      fell         1/1        2:0        won
restore      running         running  running  same         0/0        0:0        won

             review          chances         hint              fork            record
take_back    GAME_NOT_ENDED  open            legal             GAME_NOT_ENDED  GAME_NOT_ENDED
undo_resign  won             won             HINT_NOT_ALLOWED  same_board      won
resignation  won             won             HINT_NOT_ALLOWED  same_board      won
claim        won             won             legal             same_board      won
void         won             won             HINT_NOT_ALLOWED  same_board      won
abort        open            open            HINT_NOT_ALLOWED  same_board      aborted
prune        GAME_NOT_FOUND  GAME_NOT_FOUND  GAME_NOT_FOUND    GAME_NOT_FOUND  GAME_NOT_FOUND
restore      GAME_NOT_ENDED  open            legal             GAME_NOT_ENDED  GAME_NOT_ENDED

             export  chat            evidence  reported_game   dossier  preview
take_back    listed  kept            kept      ok              0        running
undo_resign  record  kept            kept      ok              1        won
resignation  record  kept            kept      ok              1        won
claim        record  kept            kept      ok              1        won
void         record  kept            kept      ok              1        won
abort        record  kept            kept      ok              0        aborted
prune        -       GAME_NOT_FOUND  kept      GAME_NOT_FOUND  0        GAME_NOT_FOUND
restore      listed  kept            kept      ok              0        running
""")


class Scene:
    """Ann and Ben play a rated cup of one game, and she has reported him for a message.

    Hints are only for a game against bots, so Ben has one too, which takes the same turn. In both,
    the last move took gold.
    """

    async def set(self, ann, ben, mod, other, operator, browser, settled, url, folder):
        self.ann, self.ben, self.mod, self.operator = ann, ben, mod, operator
        self.browser, self.settled, self.url, self.dump = browser, settled, url, folder / "dump"
        self.reader, self.moderator = ann.at(other), mod.at(other)
        self.cup = await Cup.of(ann, ann, ben, rated=True, rounds=1)
        [self.game_id] = (await self.cup.start()).game_ids
        self.game = {"game_id": self.game_id}
        seats = [{"characters": ["king"]}, {"characters": ["merchant"]}]
        options = {"bots": ["greedy"], "start_when_full": True}
        self.solo = (await ben.CreateGame(position={"seats": seats}, options=options)).game.id
        self.seat = (await ann.now(self.game_id)).seat
        self.gathered = [await self._take_gold(one) for one in (self.game_id, self.solo)]
        self.undone = 0
        await ben.Say(**self.game, text="Rude words")
        await ann.Report(**self.game, player_id=ben.id)
        # With a reader there, a node keeps the feed's newest entries.
        self.stream = self.reader.WatchFeed(from_end=True)
        await anext(self.stream)
        await self.settle()

    async def settle(self):
        await self.settled()
        await cells_of(self, ["get_game", "feed", "bens_rating", "standings", "chat", "preview"])

    async def _take_gold(self, game_id):
        def offered(update):
            return any(one.move.verb == "take_gold" for one in update.view.prompt.offers)

        asked = await play_until(offered, game_id, self.ben, self.ann)
        mover = self.ben if asked.game.seats[asked.seat - 1].name == "Ben" else self.ann
        return mover, await mover.answer(asked, "take_gold")

    # The rows

    async def take_back(self):
        for mover, update in self.gathered:
            await mover.TakeBack(game_id=update.game_id, revision=update.revision)
        self.undone = self.gathered[0][1].revision

    async def undo_resign(self):
        await self.take_back()
        await self.resignation()

    async def resignation(self):
        for game_id in self.solo, self.game_id:  # so that the cup's is the feed's newest entry
            await self.ben.Resign(game_id=game_id)
        await self.settle()

    async def claim(self):
        await self.ben.LeaveGame(**self.game)
        await self.ann.ClaimWin(**self.game)

    async def void(self):
        await self.resignation()
        await self.mod.VoidGame(**self.game)

    async def abort(self):
        for game_id in self.game_id, self.solo:
            await self.mod.AbortGame(game_id=game_id)

    async def prune(self):
        await self.resignation()
        assert await self.operator.prune(-60_000, dry_run=False) == 1  # not the reported game
        [report] = (await self.mod.ListReports()).reports
        await self.mod.CloseReport(report_id=report.id)
        assert await self.operator.prune(-60_000, dry_run=False) == 1

    async def restore(self):
        await back_up(self.url, self.dump)
        await self.resignation()
        await restore(self.url, self.dump)

    # The columns

    async def get_game(self):
        return self._state((await self.reader.now(self.game_id)).game)

    async def lists(self):
        [state] = {
            next((self._state(one) for one in page.games if one.id == self.game_id), "-")
            for page in (
                await self.reader.ListGames(mine=True),
                await self.reader.ListGames(player_id=self.ben.id),
                await self.moderator.ListAllGames(),
            )
        }
        return state

    async def feed(self):
        entries = [one.entry async for one in self.reader.WatchFeed(no_follow=True)]
        last = [one for one in entries if one.game.id == self.game_id][-1]
        resumed = self.reader.WatchFeed(after_position=last.position - 1, no_follow=True)
        [again, *_] = [one.entry async for one in resumed]
        assert again == last
        return self._state(last.game)

    async def bens_rating(self):
        rating = (await self.reader.GetProfile(player_id=self.ben.id)).profile.rating
        return "fell" if rating < 1500 else "same" if rating == 1500 else "rose"

    async def anns_wins(self):
        profile = (await self.reader.GetProfile()).profile
        assert sum(one.ahead for one in profile.opponents) == profile.finished_wins
        return f"{profile.finished_wins}/{profile.finished_games}"

    async def standings(self):
        cup = (await self.reader.GetTournament(**self.cup.named)).tournament
        return "{Ann}:{Ben}".format_map({one.name: one.points for one in cup.standings})

    async def notice(self):
        """One that was sent before a restore cannot be called back."""
        return end_notices(self.browser, self.game_id)

    async def review(self):
        moments = [
            one async for part in self.reader.ReviewGame(**self.game) for one in part.moments
        ]
        assert self.undone not in [one.revision for one in moments]
        return self._odds(moments[-1].chances)

    async def chances(self):
        return self._odds((await self.reader.GetChances(**self.game)).chances)

    async def hint(self):
        ben = self.ben.at(self.reader)
        hint = await ben.GetHint(game_id=self.solo)
        await ben.CheckMove(
            game_id=self.solo, prompt_revision=hint.prompt_revision, move=hint.best.move
        )
        return "legal"

    async def fork(self):
        last = await self.reader.now(self.game_id)
        options = {"bots": ["greedy"], "start_when_full": True, "bot_pace": {"seconds": 60}}
        fork = await self.reader.ForkGame(**self.game, revision=last.revision, options=options)
        golds = [
            [one.gold for one in now.view.seats]
            for now in (last, await self.reader.now(fork.game.id))
        ]
        return "same_board" if golds[0] == golds[1] else golds

    async def record(self):
        """A record has no ratings, and so no void."""
        record = (await self.reader.ExportGame(**self.game)).record
        return self._state((await self.reader.ImportGame(record=record)).game)

    async def export(self):
        files = await exported(self.reader)
        if f"records/{self.game_id}.jsonl" in files:
            return "record"
        return "listed" if self.game_id in files["games.jsonl"] else "-"

    async def chat(self):
        return "kept" if (await self.reader.ListMessages(**self.game)).messages else "lost"

    async def evidence(self):
        [report] = (await self.moderator.ListReports(closed_too=True)).reports
        return "kept" if report.messages else "lost"

    async def reported_game(self):
        [report] = (await self.moderator.ListReports(closed_too=True)).reports
        await self.moderator.OpenReportedGame(report_id=report.id, **self.game)

    async def dossier(self):
        """The meetings in which suspicions are looked for."""
        met = (await self.moderator.InspectPlayer(player=self.ben.id)).opponents
        return str(sum(one.games for one in met))

    async def preview(self):
        preview = await self.reader.GetPreview(**self.game, with_picture=True)
        headlines = {"Round 1": "running", "Won by Ann": "won", "Ended": "aborted"}
        [state] = [state for text, state in headlines.items() if text in preview.description]
        assert preview.description.split(".")[0] in preview.picture.decode()
        return state

    def _state(self, game):
        if game.state == pb.GAME_STATE_RUNNING:
            return "running"
        if game.end_reason == pb.END_REASON_ABORTED:
            return "aborted"
        assert (game.winners, game.results[2 - self.seat].forfeit) == ([self.seat], True)
        assert any(one.rating_change for one in game.results) == (game.rated and not game.voided)
        return "void" if game.voided else "won"

    def _odds(self, chances):
        return {0: "lost", 1: "won"}.get(chances[self.seat - 1], "open")


@pytest.mark.parametrize("row", GRID)
async def test_each_reader_tells_what_became_of_the_game(
    row, node, ann, ben, mod, operator, push, settled, database_url, tmp_path
):
    scene, browser = Scene(), await push.subscribed(ann)
    async with node(push_hosts=(push.origin,)) as other:
        await scene.set(ann, ben, mod, other, operator, browser, settled, database_url, tmp_path)
        await getattr(scene, row)()
        await settled()
        assert await cells_of(scene, GRID[row]) == GRID[row]

"""A private, rated tournament of release 1.1, with one table of its first round still playing."""

import json
from contextlib import suppress
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from citadels.cli.postgres import PrivatePostgres
from tests.released.make import node
from tests.released.stored import within
from tests.services.callers import Caller, Refused
from tests.waiting import until

FOLDER = Path(__file__).with_name("running-tournament")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


async def test_it_keeps_its_code_and_standings_and_plays_on_to_its_end(tmp_path_factory):
    old = EXPECTED["tournament"]
    with PrivatePostgres(tmp_path_factory.mktemp("released")) as server:
        server.restore(FOLDER / "database.dump")
        async with node(server.url) as anyone:
            players = {
                one: Caller(anyone.channel, token) for one, token in EXPECTED["tokens"].items()
            }

            async def now():
                named = {"tournament_id": old["id"], "invite_code": old["inviteCode"]}
                return (await anyone.GetTournament(**named)).tournament

            async def finished():
                tournament = await now()
                for table in tournament.rounds[-1].tables:
                    if not table.scored:
                        with suppress(Refused):  # the game may not exist yet
                            await players[table.player_ids[0]].Resign(game_id=table.game_id)
                return tournament.finished and tournament

            assert within(old, MessageToDict(await now())) == old
            assert not (await players[EXPECTED["removed"]].ListTournaments(mine=True)).tournaments
            end = await until(finished)
    assert [row.games for row in end.standings] == [2] * 4
    assert sum(row.points for row in end.standings) == 3 + 2 + 2 + 2

"""A game that ends in each possible way reads the same wherever it is shown."""

import asyncio
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import timedelta

import pyarrow.parquet
from playwright.sync_api import expect

from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import ENDING_CLAIMED, ENDING_PLAYED_OUT, ENDING_RESIGNED, Ending
from tests.servers import CITADELS
from tests.waiting import until
from tests.web.pages import PHONE, dock
from tests.web.tables import holding


@dataclass
class Cup:
    """A tournament of one game. Ann is meant to win it, and Ben to lose."""

    ann: Client
    ben: Client
    organiser: Client
    id: str
    game_id: str


async def play(client, game_id, builds):
    async for update in client.watch_game(game_id):
        offers = [one for one in update.view.prompt.offers if not one.HasField("blank")]
        wanted = ["build"] * builds + ["take_gold" if not builds else gather(update), "end"]
        best = [one for verb in wanted for one in offers if one.move.verb == verb]
        for offer in [*best, *offers][:1]:
            await client.make_move(update, offer.move)


def gather(update):
    own = update.view.seats[update.seat - 1]
    return "draw" if own.gold > 5 else "take_gold"


async def played_out(cup):
    await asyncio.gather(play(cup.ann, cup.game_id, True), play(cup.ben, cup.game_id, False))


async def left_to_a_better_bot(cup):
    await cup.ben.leave_game(cup.game_id)
    await play(cup.ann, cup.game_id, False)


async def both_left(cup):
    await cup.ben.leave_game(cup.game_id)
    await cup.ann.leave_game(cup.game_id)


async def resigned(cup):
    await cup.ben.resign(cup.game_id)


async def claimed(cup):
    await cup.ben.leave_game(cup.game_id)
    await cup.ann.claim_win(cup.game_id)


async def removed(cup):
    await cup.organiser.remove_entrant(cup.id, (await cup.ben.get_player()).id)


async def aborted(cup):
    await cup.organiser.cancel_tournament(cup.id)


# Each way, its ending, and what the log says of Ben.
WAYS = [
    (played_out, ENDING_PLAYED_OUT, ""),
    (left_to_a_better_bot, ENDING_PLAYED_OUT, "Ben left the game, and so forfeits."),
    (both_left, ENDING_PLAYED_OUT, "Ben left the game, and so forfeits."),
    (resigned, ENDING_RESIGNED, "Ben resigned, and so forfeits."),
    (claimed, ENDING_CLAIMED, "Ben left the game, and so forfeits."),
    (removed, ENDING_RESIGNED, "Ben was removed from the game, and so forfeits."),
    (aborted, None, ""),
]


async def run_command(server, *words):
    env = {**os.environ, "CITADELS_SERVER": server.address, "LANG": "C.UTF-8", "COLUMNS": "200"}
    process = await asyncio.create_subprocess_exec(
        *CITADELS, *map(str, words), env=env, stdout=asyncio.subprocess.PIPE
    )
    out, _ = await process.communicate()
    assert process.returncode == 0
    return out.decode()


async def end_and_check(server, folder, way, ending, why):
    """Checks the API, the feed, the profiles, the standings and the terminal."""
    async with AsyncExitStack() as stack:
        ann, ben, organiser = [
            await stack.enter_async_context(Client(server.address)) for _ in "abc"
        ]
        for client, name in (ann, "Ann"), (ben, "Ben"), (organiser, "Olga"):
            await client.create_player(name)
        made = await organiser.create_tournament(
            way.__name__, 1, Setup(seats=2), time_limit=timedelta(hours=1), rated=bool(ending)
        )
        cup_id = made.id
        for client in ann, ben:
            await client.join_tournament(cup_id)
        [game_id] = (await organiser.start_tournament(cup_id)).rounds[0].game_ids
        await way(Cup(ann, ben, organiser, cup_id, game_id))
        last = [update async for update in ann.watch_game(game_id)][-1]
        game, won, lost = last.game, last.seat, 3 - last.seat
        (folder / f"{game_id}.jsonl").write_bytes(await ann.export_game(game_id))
        shown = await run_command(server, "watch", game_id)
        async for entry in ann.watch_feed():
            if entry.game.id == game_id and entry.game.end_reason:
                break
        listed = await anext(ann.list_games(mine=True))
        assert verdict(entry.game) == verdict(listed) == verdict(game)
        if not ending:
            assert (verdict(game)[1:], last.view.HasField("result")) == ((0, [], []), False)
            assert "The tournament is called off" in shown
            assert "Final scores" not in shown
            return last

        first, second = game.results[won - 1], game.results[lost - 1]
        assert (game.ending, game.winners, last.view.result.winners) == (ending, [won], [won])
        assert (first.place, first.forfeit, second.place, second.forfeit) == (
            1,
            False,
            2,
            bool(why),
        )
        assert second.score > first.score or way is not left_to_a_better_bot
        closing = (
            [why, "Ann wins by forfeit."] if why else [f"Ann wins, with {first.score} points."]
        )
        assert [fact.text for fact in last.facts][-len(closing) :] == closing
        assert all(sentence in shown for sentence in closing)
        scores = shown.partition("Final scores")[2]
        assert re.search(rf"★ {won} Ann.* {first.score}\b.*\n +{lost} Ben", scores, re.S)
        assert scores.count("(forfeit)") == bool(why)

        async def counted():
            profiles = [await client.get_profile() for client in (ann, ben)]
            cup = await ann.get_tournament(cup_id)
            done = cup.finished and all(profile.finished_games for profile in profiles)
            return done and (profiles, cup)

        profiles, cup = await until(counted)
        assert [profile.finished_wins for profile in profiles] == [1, 0]
        assert [(row.name, row.wins) for row in cup.standings] == [("Ann", 1), ("Ben", 0)]
        assert [(one.place, one.score) for one in cup.rounds[0].tables[0].results] == [
            (one.place, one.score) for one in game.results
        ]
        return last


def verdict(game):
    results = [(one.score, one.place, one.forfeit) for one in game.results]
    return game.end_reason, game.ending, list(game.winners), results


async def end_all(server, folder):
    lasts = await asyncio.gather(*(end_and_check(server, folder, *way) for way in WAYS))
    await run_command(server, "dataset", folder, "--out", folder / "tables")
    return lasts, await run_command(server, "games", "--state", "ended", "--limit", 50)


def test_each_ending_reads_the_same_everywhere(server, visit, tmp_path):
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        lasts, listing = thread.submit(asyncio.run, end_all(server, tmp_path)).result()
    games, seats = (
        pyarrow.parquet.read_table(tmp_path / "tables" / f"{name}.parquet").to_pylist()
        for name in ("games", "seats")
    )
    page = visit()
    for last, (_, ending, why) in zip(lasts, WAYS, strict=True):
        game = last.game
        [row] = [row for row in games if row["game_id"] == game.id]
        [line] = [line for line in listing.splitlines() if line.startswith(game.id)]
        own = [row for row in seats if row["game_id"] == game.id]
        assert row["winners"] == [row["seat"] for row in own if row["won"]] == game.winners
        assert ("Ann★" in line, "Ben (forfeit)" in line) == (bool(ending), bool(why))
        page.goto(f"{server.http_url}/#/game/{game.id}")
        heading = page.locator(".outcome h2")
        if not ending:
            expect(heading).to_have_text("The game was stopped")
            expect(page.locator(".scores")).to_have_count(0)
            continue

        assert f"ENDING_{row['ending'].upper()}" == Ending.Name(ending)
        assert [(row["score"], row["place"], row["forfeit"]) for row in own] == verdict(game)[3]
        expect(page.locator(".log")).to_contain_text(last.facts[-1].text)
        expect(heading).to_have_text("Victory for Ann" + ", by forfeit" * bool(why))
        by_place = sorted(game.results, key=lambda one: one.place)
        expect(page.locator(".scores .total")).to_have_text([str(one.score) for one in by_place])
        expect(page.locator(".scores .winner")).to_contain_text("Ann")
        expect(page.locator(".scores > li").get_by_text("Forfeit")).to_have_count(int(bool(why)))
        expect(page.locator(".outcome")).to_contain_text(why)


def test_players_undo_resign_and_claim_by_their_buttons(tables, visit):
    table = tables.at(holding("king"), holding("merchant"))
    ada, bo = (visit(table.path, token, size=PHONE) for token in table.tokens[:2])
    undo = ada.get_by_role("button", name="Undo")
    table.play("take_gold")
    undo.dblclick()
    expect(undo).to_have_count(0)
    expect(dock(ada).locator("[data-notation=take_gold]")).to_be_visible()
    expect(bo.locator(".log del")).to_have_count(1)
    assert table.update().view.seats[0].gold == 0

    ada.get_by_role("button", name="Table", exact=True).click()
    ada.get_by_role("button", name="Resign").click()
    ada.get_by_role("dialog", name="Resign").get_by_role("button", name="Resign").click()
    expect(dock(ada)).to_contain_text("Resigned")
    for player in 3, 4:
        table.ask("LeaveGame", player)
    bo.get_by_role("button", name="Claim the win").click()
    for page in ada, bo:
        expect(page.locator(".outcome h2")).to_have_text("Victory for Bo, by forfeit")

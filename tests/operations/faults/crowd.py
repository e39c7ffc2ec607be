"""Players and spectators who keep games going through anything, and note what they are told."""

import asyncio
import contextlib
import hashlib
import itertools
import random
import time
from collections import defaultdict
from typing import NamedTuple

from tests.services.callers import Refused, choose

SPECTATOR = 0
LOSS = "Acknowledged or shown, and not stored"


class Note(NamedTuple):
    """An update, in few bytes."""

    revision: int
    time: int
    digest: bytes


def note(update):
    digest = hashlib.sha256(update.SerializeToString(deterministic=True)).digest()
    return Note(update.revision, update.time.ToMilliseconds(), digest)


def known(note):
    if note is None:
        return None
    seconds, milliseconds = divmod(note.time, 1000)
    return {"revision": note.revision, "time": {"seconds": seconds, "nanos": milliseconds * 10**6}}


def line(entry):
    return entry.position, entry.kind, entry.game.id


class Crowd:
    """A game has two players, a bot or two and a spectator. Any call goes to either node."""

    def __init__(self, site, seed):
        self._site = site
        self._seed = seed
        self._numbers = itertools.count()
        self.closing = False
        self.games = []
        self.shown = defaultdict(list)  # by game and seat, as are the acknowledgements
        self.acknowledged = defaultdict(list)
        self.streamed = []  # each update's game and note, and when its stream was opened
        self.feed = []
        self.moves = 0
        self.fresh_starts = 0
        self._newest = {}  # by game and seat, from a stream or a move

    async def keep_table(self):
        """Plays one game after another."""
        async with self._site.steady:
            players = [await self._site.insist(lambda one: one.player("Player")) for _ in range(2)]
        while not self.closing:
            async with self._site.steady:
                game_id = await self._open(next(self._numbers), *players)
            self.games.append(game_id)
            restores = None
            while True:
                async with self._site.steady:
                    if restores == len(self._site.restores):  # a restore may have undone its end
                        break
                    restores = len(self._site.restores)
                seats = enumerate([None, *players])
                await asyncio.gather(*(self._follow(game_id, *seat) for seat in seats))

    async def read_feed(self):
        """Keeps `feed` up to date, for ever."""

        async def resume(one):
            position, _, game_id = self.feed[-1] if self.feed else (0, None, "")
            stream = one.WatchFeed(after_position=position, after_game_id=game_id)
            async with contextlib.aclosing(stream):
                async for response in stream:
                    if response.HasField("entry"):
                        self.feed.append(line(response.entry))

        for restarts in itertools.count():
            assert restarts <= len(self._site.restores), "the feed lost an entry"
            self.feed.clear()
            with contextlib.suppress(Refused):
                await self._site.insist(resume, expecting="UNKNOWN_FEED_POSITION")

    async def _open(self, number, host, guest):
        bots, name = ["greedy"] * (1 + number % 2), f"{self._seed} {number}"
        request = {
            "setup": {"seats": 2 + len(bots), "random": True},
            "options": {"bots": bots, "start_when_full": True},
            "seed": name,
            "request_id": name,
        }
        game_id = (await self._site.insist(lambda one: host.at(one).CreateGame(**request))).game.id
        await self._site.insist(lambda one: guest.at(one).JoinGame(game_id=game_id))
        return game_id

    async def _follow(self, game_id, seat, player):
        shown, chooser = self.shown[game_id, seat], random.Random(f"{self._seed} {seat}")

        def viewer(one):
            return player.at(one) if player else one

        async def resume(one):
            newest = self._newest.get((game_id, seat))
            opened = time.time() * 1000
            after = shown[-1].revision if shown else 0
            stream = viewer(one).updates(game_id, after_revision=after, known=known(newest))
            async with contextlib.aclosing(stream):
                async for update in stream:
                    shown.append(self._remember(seat, update))
                    self.streamed.append((game_id, shown[-1], opened))
                    if update.view.prompt.offers:
                        await self._move(player, update, choose(update, chooser))

        while True:
            with contextlib.suppress(Refused):
                return await self._site.insist(resume, expecting="HISTORY_LOST")
            lost = self._newest.pop((game_id, seat))
            assert self._site.may_lose(game_id, lost), f"{LOSS}: {game_id}, {lost}"
            self.fresh_starts += 1
            past = await self._site.insist(lambda one: viewer(one).replay(game_id))
            shown[:] = [self._remember(seat, update) for update in past[:-1]]

    async def _move(self, player, update, move):
        request = {"game_id": update.game_id, "prompt_revision": update.view.prompt.revision}
        request |= {"move": move, "known": known(note(update))}
        made = await self._site.insist(
            lambda one: player.at(one).MakeMove(**request), expecting="HISTORY_LOST"
        )
        self.acknowledged[update.game_id, update.seat].append(
            self._remember(update.seat, made.update)
        )
        self.moves += 1

    def _remember(self, seat, update):
        key, new = (update.game_id, seat), note(update)
        self._newest[key] = max(new, self._newest.get(key, new))
        return new

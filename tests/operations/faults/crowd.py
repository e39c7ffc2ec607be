"""Players and spectators who keep games going through anything, and note what they are told."""

import asyncio
import contextlib
import hashlib
import itertools
import random
from collections import defaultdict
from typing import NamedTuple

from tests.services.callers import choose

SPECTATOR = 0


class Note(NamedTuple):
    """An update, in few bytes."""

    revision: int
    time: int
    digest: bytes


def note(update):
    digest = hashlib.sha256(update.SerializeToString(deterministic=True)).digest()
    return Note(update.revision, update.time.ToMilliseconds(), digest)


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
        self.moves = 0

    async def keep_table(self):
        """Plays one game after another."""
        players = [await self._site.insist(lambda one: one.player("Player")) for _ in range(2)]
        while not self.closing:
            game_id = await self._open(next(self._numbers), *players)
            self.games.append(game_id)
            seats = enumerate([None, *players])
            await asyncio.gather(*(self._follow(game_id, *seat) for seat in seats))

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

        async def resume(one):
            viewer, after = player.at(one) if player else one, shown[-1].revision if shown else 0
            async with contextlib.aclosing(viewer.updates(game_id, after_revision=after)) as stream:
                async for update in stream:
                    shown.append(note(update))
                    if update.view.prompt.offers:
                        await self._move(player, update, choose(update, chooser))

        await self._site.insist(resume)

    async def _move(self, player, update, move):
        made = await self._site.insist(lambda one: player.at(one).answer(update, move))
        self.acknowledged[update.game_id, update.seat].append(note(made))
        self.moves += 1

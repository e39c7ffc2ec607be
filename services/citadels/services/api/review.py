"""`ReviewService`."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from citadels.engine.text import find_language
from citadels.services.api.service import Service, limit
from citadels.services.games.access import Access, require_revision
from citadels.services.games.history import HistoryReader
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.presenting.review import (
    before,
    explained,
    seat_names,
    to_moment,
    to_summaries,
    worded,
)
from citadels.services.review.advice import Advice
from citadels.services.review.reviews import Reviews
from citadels.services.runtime.limits import CALLS
from citadels.services.runtime.pacing import paced
from citadels.v1 import review_pb2 as pb


@dataclass(frozen=True)
class ReviewService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ReviewService"]

    access: Access
    reviews: Reviews
    advice: Advice
    history: HistoryReader
    streams: Streams
    directory: Directory

    @limit(CALLS)
    async def review_game(
        self, request: pb.ReviewGameRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        with self.streams.open(caller):
            game, language = (
                await self.access.game(request, caller),
                find_language(request.language),
            )
            table, history = game.table, self.history.tables(game.id)
            require_revision(table, request.after_revision)
            names = await seat_names(self.directory, table, language)
            response = pb.ReviewGameResponse(last_revision=table.revision)
            so_far = []
            async with aclosing(self.reviews.follow(game.id, table, caller)) as parts:
                async for moments in parts:
                    del response.moments[:]
                    async for moment in paced(moments):
                        response.reviewed_revision = moment.revision
                        if moment.revision > request.after_revision:
                            asked = await before(moment, history)
                            response.moments.append(to_moment(moment, asked, names, language))
                    so_far += moments
                    if response.reviewed_revision == table.revision:
                        response.summaries.extend(to_summaries(so_far))
                    yield response.SerializeToString()

    @limit(CALLS)
    async def get_hint(self, request: pb.GetHintRequest, caller: Caller) -> pb.GetHintResponse:
        caller.require_player()
        game, language = await self.access.game(request, caller), find_language(request.language)
        table = game.table
        move, chance, why = await self.advice.hint(game.id, table, request.prompt_revision, caller)
        [best] = worded(table, [move], await seat_names(self.directory, table, language), language)
        return pb.GetHintResponse(
            prompt_revision=table.prompt_revision,
            best=best,
            win_chance=chance,
            reason=explained(why, language),
        )

    @limit(CALLS)
    async def get_chances(
        self, request: pb.GetChancesRequest, caller: Caller
    ) -> pb.GetChancesResponse:
        game = await self.access.game(request, caller)
        table = game.table
        chances = await self.advice.chances(game.id, table, caller)
        return pb.GetChancesResponse(revision=table.revision, chances=chances)

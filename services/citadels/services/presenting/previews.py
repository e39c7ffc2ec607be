"""The words and the picture of a link, from the messages that a spectator gets."""

from collections.abc import Sequence
from typing import NamedTuple

from citadels import engine
from citadels.engine.text import Argument, Language, Sentence
from citadels.services.sharing.subjects import (
    BoardPicture,
    Building,
    ListPicture,
    PicturedCity,
    Subject,
)
from citadels.v1 import board_pb2, table_pb2, tournament_pb2

_LEADERS = 8  # as many as a picture has room for
_MOST_BUILDINGS = 24  # a position can have many more


class LinkPreview(NamedTuple):
    title: str
    description: str
    subject: Subject


class Previews:
    def __init__(self, site: str, language: Language) -> None:
        self._site = site
        self._language = language

    def of_game(self, update: table_pb2.Update) -> LinkPreview:
        if not update.HasField("view"):
            return self._of_lobby(update.game)
        game, view = update.game, update.view
        names = {seat.seat: seat.label or self._language.seat(seat.seat) for seat in game.seats}
        results = {result.seat: result for result in game.results}
        if game.winners:
            headline = self._say("preview_won", names=tuple(names[one] for one in game.winners))
        elif game.state == table_pb2.GAME_STATE_ENDED:
            headline = self._say("preview_stopped")
        else:
            headline = self._say("preview_round", round=view.round)
        cities = [
            self._city(view, one, names[one.seat], results.get(one.seat)) for one in view.seats
        ]
        if results:
            cities.sort(key=lambda city: results[city.seat].place)
        points = [
            Sentence("preview_forfeited", name=city.name)
            if city.note
            else Sentence("preview_points", name=city.name, points=dict(city.counts)["points"])
            for city in cities
        ]
        return LinkPreview(
            self._say("preview_players", names=tuple(names.values())),
            self._standing(headline, points),
            BoardPicture(self._site, headline, tuple(cities), view.city_size),
        )

    def of_tournament(self, cup: tournament_pb2.Tournament) -> LinkPreview:
        leaders = [(one.rank, one.name or "?", one.points) for one in cup.standings[:_LEADERS]]
        if cup.state == tournament_pb2.TOURNAMENT_STATE_OPEN:
            headline = self._say("preview_entries", entrants=cup.entrants)
            rows = tuple((number, one[1], "") for number, one in enumerate(leaders, 1))
            return LinkPreview(
                cup.name, headline, ListPicture(self._site, headline, cup.name, rows)
            )
        if cup.finished:
            winners = tuple(name for rank, name, _ in leaders if rank == 1)
            headline = self._say("preview_won", names=winners)
        elif cup.state == tournament_pb2.TOURNAMENT_STATE_ENDED:
            headline = self._say("preview_stopped")
        else:
            number, rounds = cup.current_round, cup.planned_rounds
            headline = self._say("preview_tournament_round", round=number, rounds=rounds)
        points = [Sentence("preview_points", name=name, points=own) for _, name, own in leaders]
        rows = tuple((rank, name, str(own)) for rank, name, own in leaders)
        picture = ListPicture(self._site, headline, cup.name, rows)
        return LinkPreview(cup.name, self._standing(headline, points), picture)

    def _of_lobby(self, game: table_pb2.Game) -> LinkPreview:
        seats, taken = len(game.seats), sum(bool(one.player_id or one.bot) for one in game.seats)
        title, free = self._say("preview_table", seats=seats), self._say("preview_free_seat")
        if game.state == table_pb2.GAME_STATE_ENDED:
            headline = self._say("preview_stopped")
        else:
            headline = self._say("preview_open", taken=taken, seats=seats)
        rows = tuple((one.seat, one.label or one.invited_name or free, "") for one in game.seats)
        names = tuple(one.label for one in game.seats if one.label)
        return LinkPreview(
            self._say("preview_players", names=names) or title,
            headline,
            ListPicture(self._site, headline, title, rows),
        )

    def _city(
        self,
        view: board_pb2.View,
        seat: board_pb2.SeatView,
        name: str,
        result: table_pb2.SeatResult | None,
    ) -> PicturedCity:
        edition = engine.EDITIONS[view.edition]
        buildings = tuple(
            Building(built.id, edition.districts[built.id].type, built.cost)
            for built in seat.city[:_MOST_BUILDINGS]
        )
        if result is not None:
            note = self._say("preview_forfeit") if result.forfeit else ""
            score = (("points", result.score),)
            return PicturedCity(
                seat.seat, name, note, buildings, counts=score, won=result.place == 1
            )
        return PicturedCity(
            seat.seat,
            name,
            buildings=buildings,
            characters=tuple((one, edition.characters[one].rank) for one in seat.characters),
            counts=(("gold", seat.gold), ("cards", seat.hand_size), ("points", seat.points)),
            crowned=seat.seat == view.crown,
        )

    def _standing(self, headline: str, points: Sequence[Sentence]) -> str:
        if not points:
            return headline
        return self._say("preview_standing", headline=headline, points=tuple(points))

    def _say(self, key: str, **arguments: Argument) -> str:
        return self._language.refusal(Sentence(key, **arguments))

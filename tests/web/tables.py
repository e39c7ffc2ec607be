"""Sets games up through the API, and plays the seats that no browser has."""

from dataclasses import dataclass

from citadels.v1 import (
    admin_pb2,
    admin_pb2_grpc,
    game_pb2,
    game_pb2_grpc,
    lobby_pb2,
    lobby_pb2_grpc,
)
from tests.postgres import sql

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


def holding(character, **rest):
    """A seat of a position."""
    return {"characters": [character], **rest}


def _as(token):
    return [("authorization", f"Bearer {token}")] if token else []


@dataclass
class Table:
    games: game_pb2_grpc.GameServiceStub
    id: str
    tokens: list[str]
    lobby: lobby_pb2_grpc.LobbyServiceStub
    invite_code: str

    @property
    def path(self):
        return f"game/{self.id}"

    def update(self, seat=0, **fields):
        request = game_pb2.GetGameRequest(game_id=self.id, **fields)
        return self.games.GetGame(request, metadata=_as(seat and self.tokens[seat - 1])).update

    def ask(self, call, player):
        """Makes a lobby call that names only the game, as the player of that number."""
        request = getattr(lobby_pb2, f"{call}Request")(game_id=self.id)
        return getattr(self.lobby, call)(request, metadata=_as(self.tokens[player - 1]))

    def play(self, *notations):
        """Makes these moves, each for the seat that is asked."""
        for notation in notations:
            prompt = self.update().view.prompt
            request = game_pb2.MakeMoveRequest(
                game_id=self.id, prompt_revision=prompt.revision, notation=notation
            )
            self.games.MakeMove(request, metadata=_as(self.tokens[prompt.seat - 1]))


class Tables:
    def __init__(self, channel):
        self.channel = channel
        self.lobby = lobby_pb2_grpc.LobbyServiceStub(channel)
        self.games = game_pb2_grpc.GameServiceStub(channel)
        self.admin = admin_pb2_grpc.AdminServiceStub(channel)

    def player(self, name):
        return self.lobby.CreatePlayer(lobby_pb2.CreatePlayerRequest(name=name)).token

    def moderator(self, database_url):
        token = self.player("Mod")
        own = "SELECT player_id FROM devices WHERE token_hash = sha256(%s)"
        appoint = f"UPDATE players SET moderator = true WHERE id = ({own})"
        sql(database_url, appoint, [token.encode()])
        # This reads the player afresh. `GetPlayer` alone would lag until the node's next poll.
        self.admin.ListActs(admin_pb2.ListActsRequest(), metadata=_as(token))
        return token

    def create(self, names, options=None, **origin):
        return self.create_as([self.player(name) for name in names], options, **origin)

    def create_as(self, tokens, options=None, **origin):
        options = {"start_when_full": True} | (options or {})
        request = lobby_pb2.CreateGameRequest(options=options, seed="web", **origin)
        made = self.lobby.CreateGame(request, metadata=_as(tokens[0]))
        join = lobby_pb2.JoinGameRequest(game_id=made.game.id, invite_code=made.invite_code)
        for token in tokens[1:]:
            self.lobby.JoinGame(join, metadata=_as(token))
        return Table(self.games, made.game.id, tokens, self.lobby, made.invite_code)

    def at(self, *seats, names=NAMES, options=None, **position):
        """Four players at a position. The seats that are not given have nothing."""
        seats = [*seats, {}, {}, {}][: max(4, len(seats))]
        return self.create(names[: len(seats)], options, position={"seats": seats, **position})

    def of_bots(self, seats):
        options = {"bots": ["greedy"] * seats, "host_only": True}
        table = self.create(["Host"], options, setup={"seats": seats})
        for _ in self.games.WatchGame(game_pb2.WatchGameRequest(game_id=table.id)):
            pass
        return table

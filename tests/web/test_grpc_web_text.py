"""Google's gRPC-Web client, in its default text mode."""

from pathlib import Path

import grpc

from citadels.v1 import game_pb2, lobby_pb2
from citadels.v1.game_pb2_grpc import GameServiceStub
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub
from tests.programs import require

LIBRARY = Path(__file__).parents[2] / "proto/node_modules/grpc-web/index.js"
CALL = """([path, streams, request, token]) => {
    const { GrpcWebClientBase, MethodDescriptor } = grpcWeb;
    const method = new MethodDescriptor(
        path, streams ? "server_streaming" : "unary", Object, Object,
        () => Uint8Array.from(request), (bytes) => [...bytes]);
    const metadata = { authorization: `Bearer ${token}` };
    const got = (window.got = []);
    const keep = (message) => got.push(message);
    const refused = (error) => keep(`${error.code} ${error.metadata["citadels-reason"]}`);
    const client = new GrpcWebClientBase({});
    if (streams) {
        const stream = client.serverStreaming(path, {}, metadata, method);
        stream.on("data", keep).on("error", refused).on("end", () => keep("end"));
    } else {
        client.rpcCall(path, {}, metadata, method, (e, reply) => (e ? refused(e) : keep(reply)));
    }
}"""
NEXT = """async () => {
    for (let tries = 0; !got.length && tries < 2000; tries++)
        await new Promise((wake) => setTimeout(wake, 10));
    return got.shift();
}"""


def test_googles_client_calls_follows_a_live_stream_and_is_refused(browser, server):
    if not LIBRARY.exists():
        require("grpc-web (run `npm ci` in proto)")

    def call(name, request):
        path, data = f"/citadels.v1.GameService/{name}", [*request.SerializeToString()]
        page.evaluate(CALL, [path, name == "WatchGame", data, token])

    with browser.new_page() as page, grpc.insecure_channel(server.address) as channel:
        lobby, games = LobbyServiceStub(channel), GameServiceStub(channel)
        token = lobby.CreatePlayer(lobby_pb2.CreatePlayerRequest(name="Zoë")).token
        ann = [("authorization", f"Bearer {token}")]
        game_id = lobby.CreateGame(lobby_pb2.CreateGameRequest(), metadata=ann).game.id
        get = game_pb2.GetGameRequest(game_id=game_id)
        page.goto(f"{server.http_url}/healthz")
        page.evaluate(
            f"() => {{ const exports = (window.grpcWeb = {{}}); {LIBRARY.read_text()}\n}}"
        )

        call("GetGame", get)
        reply = game_pb2.GetGameResponse.FromString(bytes(page.evaluate(NEXT)))
        assert reply == games.GetGame(get, metadata=ann)

        # Each update is read before the next one exists.
        call("WatchGame", game_pb2.WatchGameRequest(game_id=game_id))
        for change, request in [
            (lobby.AddBot, lobby_pb2.AddBotRequest(game_id=game_id)),
            (lobby.CancelGame, lobby_pb2.CancelGameRequest(game_id=game_id)),
            (None, None),
        ]:
            update = game_pb2.WatchGameResponse.FromString(bytes(page.evaluate(NEXT))).update
            assert update == games.GetGame(get, metadata=ann).update
            if change:
                change(request, metadata=ann)
        assert page.evaluate(NEXT) == "end"

        for name in "GetGame", "WatchGame":
            call(name, game_pb2.GetGameRequest(game_id="none"))
            assert page.evaluate(NEXT) == "5 GAME_NOT_FOUND"

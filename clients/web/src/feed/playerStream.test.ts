import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { feedService, lobbyService, token } from "../api";
import { WatchPlayerResponseSchema } from "../gen/citadels/v1/feed_pb";
import { GetPlayerResponseSchema } from "../gen/citadels/v1/lobby_pb";
import { EndReason } from "../gen/citadels/v1/table_pb";
import { player } from "../player";
import { visible } from "../ui/visible";
import { myGames } from "./playerStream";

type Sent = MessageInitShape<typeof WatchPlayerResponseSchema> | Error;

const watchPlayer = vi.spyOn(feedService, "watchPlayer");
const getPlayer = vi.spyOn(lobbyService, "getPlayer");
const game = (id: string, endReason = EndReason.UNSPECIFIED) => ({ game: { id, endReason } });
const ids = () => myGames.value?.map((own) => own.game?.id);
const playerIs = (banned: boolean) =>
  getPlayer.mockResolvedValue(create(GetPlayerResponseSchema, { player: { id: "p", banned } }));

/** The next stream sends these, and then stays silent. */
function willSend(...messages: Sent[]) {
  watchPlayer.mockImplementationOnce(async function* () {
    for (const message of messages) {
      if (message instanceof Error) throw message;
      yield create(WatchPlayerResponseSchema, message);
    }
    await new Promise(() => {});
  });
}

async function signIn() {
  token.value = "secret";
  await vi.advanceTimersByTimeAsync(0);
}

beforeEach(() => {
  vi.useFakeTimers();
  watchPlayer.mockReset();
  playerIs(false);
});
afterEach(() => {
  token.value = "";
});

test("games come, end and go", async () => {
  willSend(
    { whole: true, games: [game("a"), game("b"), game("c")] },
    { games: [game("a", EndReason.FINISHED), game("d")], goneGameIds: ["b"] },
  );
  await signIn();
  expect(ids()).toEqual(["c", "d"]);
});

test("after an outage the server's list replaces the old one", async () => {
  willSend({ whole: true, games: [game("a")] }, new ConnectError("down", Code.Unavailable));
  willSend({ whole: true, games: [game("b")] });
  await signIn();
  expect(ids()).toEqual(["a"]);
  await vi.advanceTimersByTimeAsync(400);
  expect(ids()).toEqual(["b"]);
});

test("a banned player has no games, until the ban is lifted", async () => {
  playerIs(true);
  const ban = new ConnectError("banned", Code.PermissionDenied, { "citadels-reason": "BANNED" });
  willSend({ whole: true, games: [game("a")] }, ban);
  willSend({ whole: true, games: [game("b")] });
  await signIn();
  expect(ids()).toBeUndefined();
  playerIs(false);
  await vi.advanceTimersByTimeAsync(400);
  expect([player.value?.banned, ids()]).toEqual([false, ["b"]]);
});

test("a tab that wakes does not wait for its silent stream", async () => {
  willSend({ whole: true, games: [game("a")] });
  willSend({ whole: true, games: [game("b")] });
  await signIn();
  visible.value = false;
  vi.setSystemTime(Date.now() + 3_600_000);
  visible.value = true;
  await vi.advanceTimersByTimeAsync(0);
  expect(ids()).toEqual(["b"]);
});

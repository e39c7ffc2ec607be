import { Code, ConnectError, createClient, createRouterTransport } from "@connectrpc/connect";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LobbyService } from "./gen/citadels/v1/lobby_pb";
import { RetryInfoSchema } from "./gen/retry_info_pb";
import { Abandoned, offline, persistent } from "./network";
import { visits } from "./route";

const down = () => Promise.reject(new ConnectError("down", Code.Unavailable));
const silent = () => new Promise<never>(() => {});
const busy = (seconds: bigint) => () =>
  Promise.reject(
    new ConnectError("busy", Code.ResourceExhausted, { "citadels-reason": "RATE_LIMITED" }, [
      { desc: RetryInfoSchema, value: { retryDelay: { seconds } } },
    ]),
  );

/** A client of a server that fails in these ways in turn, and then answers. */
function failing(...failures: (() => Promise<never>)[]) {
  const handler = vi.fn(async () => failures.shift()?.() ?? {});
  const server = createRouterTransport(({ service }) =>
    service(LobbyService, { leaveGame: handler, createPlayer: handler }),
  );
  return { lobby: createClient(LobbyService, persistent(server)), handler };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(async () => {
  await vi.runAllTimersAsync();
  expect(offline.value).toBe(false);
});

test("a call is repeated through an outage, which shows meanwhile", async () => {
  const { lobby, handler } = failing(down, down);
  const answer = lobby.leaveGame({});
  await vi.advanceTimersByTimeAsync(100);
  expect(offline.value).toBe(true);
  await vi.runAllTimersAsync();
  await answer;
  expect(handler).toHaveBeenCalledTimes(3);
});

test("a silent call counts as an outage after 3 seconds, and is cut and repeated", async () => {
  const { lobby, handler } = failing(silent);
  const answer = lobby.leaveGame({});
  await vi.advanceTimersByTimeAsync(2_900);
  expect(offline.value).toBe(false);
  await vi.advanceTimersByTimeAsync(200);
  expect(offline.value).toBe(true);
  await vi.runAllTimersAsync();
  await answer;
  expect(handler).toHaveBeenCalledTimes(2);
});

test("a call that is not safe to repeat is sent once", async () => {
  const { lobby, handler } = failing(down);
  await expect(lobby.createPlayer({})).rejects.toThrow("down");
  expect(handler).toHaveBeenCalledOnce();
});

test("a short pause that the server asks for is kept, and a long one is a refusal", async () => {
  const { lobby, handler } = failing(busy(2n), busy(60n));
  const refused = expect(lobby.leaveGame({})).rejects.toThrow("busy");
  await vi.advanceTimersByTimeAsync(1_990);
  expect(handler).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(20);
  await refused;
  expect(handler).toHaveBeenCalledTimes(2);
});

test("a call is given up with its page", async () => {
  const { lobby, handler } = failing(down);
  const abandoned = expect(lobby.leaveGame({})).rejects.toThrow(Abandoned);
  await vi.advanceTimersByTimeAsync(10);
  visits.value++;
  await vi.runAllTimersAsync();
  await abandoned;
  expect(handler).toHaveBeenCalledOnce();
});

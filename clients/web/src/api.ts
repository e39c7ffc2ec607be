/** The server's four services, and what it takes to call them through an outage. */
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { computed, signal } from "@preact/signals";
import { CatalogService } from "./gen/citadels/v1/catalog_pb";
import { GameService } from "./gen/citadels/v1/game_pb";
import { LobbyService } from "./gen/citadels/v1/lobby_pb";
import { ReplayService } from "./gen/citadels/v1/replay_pb";
import { stored } from "./stored";

export const token = stored("token");
/** How many calls are waiting for the server to come back. */
const waiting = signal(0);
export const offline = computed(() => waiting.value > 0);

const authorize: Interceptor = (next) => (request) => {
  if (token.peek() && !request.header.has("authorization")) {
    request.header.set("authorization", `Bearer ${token.peek()}`);
  }
  return next(request);
};

const transport = createConnectTransport({
  baseUrl: new URL(".", location.href).href,
  useBinaryFormat: true,
  interceptors: [authorize],
});

export const catalogService = createClient(CatalogService, transport);
export const gameService = createClient(GameService, transport);
export const lobbyService = createClient(LobbyService, transport);
export const replayService = createClient(ReplayService, transport);

/** The stable reason of a refusal. Empty if the server did not answer. */
export const reasonOf = (error: unknown) =>
  ConnectError.from(error).metadata.get("citadels-reason") ?? "";

export const isOutage = (error: unknown) =>
  !reasonOf(error) || ConnectError.from(error).code === Code.Unavailable;

/** Waits that long, or until `signal` aborts. */
export const pause = (milliseconds: number, signal?: AbortSignal) =>
  new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });

/** Makes a call that is safe to repeat until the server answers it, and says so meanwhile. */
export async function persist<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let failures = 0;
  try {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (signal?.aborted || !isOutage(error)) throw error;
      }
      if (failures++ === 0) waiting.value++;
      await pause(Math.min(125 * 2 ** failures, 2000) * (0.5 + Math.random()), signal);
    }
  } finally {
    if (failures) waiting.value--;
  }
}

/** For request ids and shuffles. `crypto.randomUUID` is missing on a plain-HTTP address. */
export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

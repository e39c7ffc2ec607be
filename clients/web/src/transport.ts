/** Sends calls as this browser's player. `network.ts` says how they get through an outage. */
import type { Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { embedded } from "./embed/embedded";
import { persistent, reasonOf } from "./network";
import { route } from "./route";
import { stored } from "./stored";
import { language } from "./text";

/** Another site's frame never acts as the player, whose clicks that site could steer. */
export const token = embedded ? signal("") : stored("token");

/** How often the server has refused this browser's token. */
export const tokenRefusals = signal(0);

const identify: Interceptor = (next) => (request) => {
  request.header.set("accept-language", language.peek());
  if (!token.peek() || request.header.has("authorization")) return next(request);
  request.header.set("authorization", `Bearer ${token.peek()}`);
  return next(request).catch((error) => {
    if (["TOKEN_INVALID", "BANNED"].includes(reasonOf(error))) tokenRefusals.value++;
    throw error;
  });
};

/** Names the game on show, by which a proxy may keep all of its calls on one node. */
const nameGame: Interceptor = (next) => (request) => {
  const { page, id } = route();
  if (page === "game" && /^[a-z0-9]+$/.test(id)) request.header.set("citadels-game", id);
  return next(request);
};

export const transport = persistent(
  createConnectTransport({
    baseUrl: new URL(".", document.baseURI).href,
    useBinaryFormat: true,
    interceptors: [identify, nameGame],
  }),
);

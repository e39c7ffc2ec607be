/** Who this browser plays as. */
import { effect, signal } from "@preact/signals";
import { ACROSS_PAGES, lobbyService, reasonOf, token, tokenRefusals } from "./api";
import type { Player } from "./gen/citadels/v1/lobby_pb";
import { stored } from "./stored";
import { report } from "./ui/notice";
import { visible } from "./ui/visible";

export const player = signal<Player | undefined>(undefined);

/** Set from when the server refused this browser's token until it has another. */
export const signedOut = stored("signed_out");

const playerOf = async (key: string) =>
  (
    await lobbyService.getPlayer(
      {},
      { headers: { authorization: `Bearer ${key}` }, signal: ACROSS_PAGES },
    )
  ).player;

/** A call that ends this browser's token, whose streams may hear of that before its reply comes. */
let changing: Promise<unknown> = Promise.resolve();

/** Goes on with the token that a call returns. An empty one signs out. */
export function become(call: Promise<{ token: string; player?: Player }>) {
  const change = call.then((reply) => {
    if (reply.player) player.value = reply.player;
    token.value = reply.token;
  });
  changing = change.catch(() => {});
  return change;
}

/** Asks whose the token is, and forgets one that the server no longer knows. */
export async function checkToken() {
  const key = token.peek();
  try {
    const found = key ? await playerOf(key) : undefined;
    if (token.peek() === key) player.value = found;
  } catch (error) {
    await changing;
    if (token.peek() !== key) return;
    if (reasonOf(error) !== "TOKEN_INVALID") return report(error);
    token.value = "";
    signedOut.value = "yes";
  }
}

// Another device may replace the token at any time.
effect(() => {
  if (token.value) signedOut.value = "";
  tokenRefusals.value;
  if (visible.value || !player.peek()) checkToken();
});

/** What has been typed in the name field, wherever it is shown. */
export const typedName = signal("");

/** Makes a player of that name, unless this browser has one. */
export async function ensurePlayer() {
  if (token.value) return;
  const created = await lobbyService.createPlayer({ name: typedName.value.trim() });
  player.value = created.player;
  token.value = created.token;
}

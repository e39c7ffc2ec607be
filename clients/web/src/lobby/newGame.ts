/** What every way of making a table shares. */

import { randomText } from "../api";
import type { Game } from "../gen/citadels/v1/table_pb";
import { ensurePlayer } from "../player";
import { openTable } from "../route";
import { inTabStorage } from "../stored";

export const TIME_LIMITS = [15, 30, 60, 120, 300, 3600, 86400, 3 * 86400];
/** Among the ids of presets, stands for cards that are drawn by chance. */
export const RANDOM = "*random";

/** The ids of requests that got no answer, although the server may have carried them out. */
const unanswered = new Map<string, string>();

/** Makes something for this player. The same `wish` after an outage or a reload makes no second. */
export async function makeOnce<T>(wish: unknown, create: (requestId: string) => Promise<T>) {
  const key = `citadels.wish.${JSON.stringify(wish)}`;
  const requestId = unanswered.get(key) ?? inTabStorage((tab) => tab.getItem(key)) ?? randomText();
  unanswered.set(key, requestId);
  inTabStorage((tab) => tab.setItem(key, requestId));
  await ensurePlayer();
  const response = await create(requestId);
  unanswered.delete(key);
  inTabStorage((tab) => tab.removeItem(key));
  return response;
}

/** Makes a table and goes to it. */
export async function makeTable(
  wish: unknown,
  create: (requestId: string) => Promise<{ game?: Game; inviteCode: string }>,
) {
  const response = await makeOnce(wish, create);
  // The table of a lost answer may have been found under "My games", and played to its end.
  openTable(response.game?.endReason ? await makeOnce(wish, create) : response);
}

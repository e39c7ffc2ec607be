/** What every way of making a table shares. */
import { randomText } from "../api";
import { ensurePlayer } from "../player";
import { openTable } from "../route";

/** The request id of each wish whose answer never came, though its table may have been made. */
const unanswered = new Map<string, string>();

/** Makes a table and goes to it. Asking for the same `wish` again after an outage makes no second. */
export async function makeTable(
  wish: unknown,
  create: (requestId: string) => Promise<Parameters<typeof openTable>[0]>,
) {
  const key = JSON.stringify(wish);
  const requestId = unanswered.get(key) ?? randomText();
  unanswered.set(key, requestId);
  await ensurePlayer();
  const response = await create(requestId);
  unanswered.delete(key);
  openTable(response);
}

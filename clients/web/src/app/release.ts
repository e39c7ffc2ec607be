/** Loads the page afresh when the server has another client than the one that is running. */
import { effect } from "@preact/signals";
import { resumptions } from "../feed/playerStream";
import { offline, pause } from "../network";
import { visits } from "../route";
import { visible } from "../ui/visible";

/** The time between two tries to reach the server, in milliseconds. */
const RETRY = 2_000;

/** A page's first script. Its name has a hash that covers all the others. */
const scriptOf = (page: Document) => page.querySelector("script[src]")?.getAttribute("src");

/** The first script of the client that the server has now, or nothing in an outage. */
async function servedScript() {
  const response = await fetch(".", { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) return undefined;
  return scriptOf(new DOMParser().parseFromString(await response.text(), "text/html"));
}

// An upgrade stops the server. A page sees an outage, sleeps through it, or makes no call meanwhile.
let justLoaded = true;
effect(() => {
  visits.value;
  resumptions.value;
  if (offline.value || !visible.value || justLoaded) return;
  servedScript().then((served) => served && served !== scriptOf(document) && location.reload());
});
justLoaded = false;

// A browser never asks again for a script that failed to load, whatever the cause was.
addEventListener("vite:preloadError", async () => {
  do await pause(RETRY);
  while (!(await servedScript()));
  location.reload();
});

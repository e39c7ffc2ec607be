/** What the first load knows of push. The rest is loaded only by a browser that has subscribed. */
import { effect } from "@preact/signals";
import { player } from "../player";
import { stored } from "../stored";
import { language } from "../text";

/** The player, device id, language and endpoint that the server was last told, if any. */
export const pushedTo = stored("pushed_to");

effect(() => {
  language.value;
  // A failure changes nothing, and the next load tries again.
  if (player.value && pushedTo.peek())
    import("./push").then(({ keepUp }) => keepUp()).catch(() => {});
});

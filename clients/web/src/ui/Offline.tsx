import { signal } from "@preact/signals";
import { WifiOff } from "lucide-preact";
import { myGames } from "../feed/playerStream";
import { offline } from "../network";
import { t } from "../text";

const connected = signal(navigator.onLine);
for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    connected.value = navigator.onLine;
  });
}

/** Says that calls are not getting through, and what that means for the player's games. */
export function Offline() {
  if (!offline.value) return null;
  const timed = myGames.value?.some(
    ({ game, seat }) => seat && game?.waitingSeat && game.timeLimit,
  );
  return (
    <p class="offline">
      <WifiOff />
      <span>
        {t(connected.value ? "offline" : "offline.device")} {timed && t("offline.clocks")}
      </span>
    </p>
  );
}

/** Tells the player that a game waits: in the tab's title and icon, and by sound or notification. */
import { effect, untracked } from "@preact/signals";
import type { Game } from "../gen/citadels/v1/table_pb";
import { gameLink, route, visits } from "../route";
import { siteName } from "../site";
import { stored } from "../stored";
import { sitterNames } from "../table/seats";
import { t } from "../text";
import { notice } from "../ui/notice";
import { holdsStream, myGames } from "./playerStream";

export const sound = stored("sound");
export const notifications = stored("notifications");

effect(() => {
  visits.value;
  const waiting = myGames.value?.filter((own) => own.myMove) ?? [];
  const here = waiting.some((own) => own.game?.id === route().id) ? `${t("your_move")} · ` : "";
  document.title = waiting.length ? `(${waiting.length}) ${here}${siteName.value}` : siteName.value;
  const icon = document.querySelector("link[rel=icon]");
  const wanted = waiting.length ? "icon-move.svg" : "icon.svg";
  if (icon?.getAttribute("href") !== wanted) icon?.setAttribute("href", wanted);
});

let audio: AudioContext | undefined;

/** Browsers let a page make sounds only once it has been touched. */
function allowSound() {
  if (!sound.peek()) return;
  audio ??= new AudioContext();
  if (audio.state === "suspended") audio.resume();
}
addEventListener("click", allowSound);

/** Two rising notes. */
function chime() {
  allowSound();
  if (!audio) return;
  for (const [place, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + place * 0.14;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.4);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.4);
  }
}

export function setSound(on: boolean) {
  sound.value = on ? "on" : "";
  chimeIfWanted();
}

const chimeIfWanted = () => sound.peek() && chime();

export async function setNotifications(on: boolean) {
  notifications.value = on ? "on" : "";
  if (!on) return;
  if ("Notification" in window && (await Notification.requestPermission()) === "granted") return;
  refuseNotifications();
}

function refuseNotifications() {
  notifications.value = "";
  notice.value = t("mine.no_notifications");
}

function notify(game: Game, title: string, target: string): Notification | undefined {
  if (!notifications.value || !document.hidden) return undefined;
  const body = sitterNames(game);
  try {
    const shown = new Notification(title, { body, tag: game.id, icon: "icon-move.svg" });
    shown.onclick = () => {
      window.focus();
      location.hash = target;
    };
    return shown;
  } catch {
    refuseNotifications(); // phones show them only for installed apps
    return undefined;
  }
}

export const offerText = (game: Game) => t(game.rematchOf ? "mine.rematch" : "mine.invited");

/** Each game that waits for the player, with its notification. Undefined until they are known. */
let calling: Map<string, Notification | undefined> | undefined;

effect(() => {
  const games = myGames.value;
  untracked(() => {
    const before = calling;
    calling = games && new Map();
    for (const { game, myMove, invited } of games ?? []) {
      if (!game || !(myMove || invited)) continue;
      const key = `${game.id} ${invited}`;
      if (!before || before.has(key) || !holdsStream.value) {
        calling?.set(key, before?.get(key));
        continue;
      }
      chimeIfWanted();
      const [title, target] = invited
        ? [offerText(game), "#/"]
        : [t("your_move"), gameLink(game.id)];
      calling?.set(key, notify(game, title, target));
    }
    for (const [key, shown] of before ?? []) if (!calling?.has(key)) shown?.close();
  });
});

/** This browser's subscription to the player's notices. */
import { ACROSS_PAGES, accountService, noticeService } from "../api";
import { player } from "../player";
import { language } from "../text";
import { pushedTo } from "./pushedTo";

/** A browser has push only on HTTPS or localhost, and iOS only in an installed app. */
export const canPush = "serviceWorker" in navigator && "PushManager" in window;

const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = ["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"];

/** Only for the player to tell their devices apart. */
function label() {
  const has = (word: string) => navigator.userAgent.includes(word);
  const browser = Object.entries(BROWSERS).find(([word]) => has(word))?.[1];
  return [browser, SYSTEMS.find(has)].filter(Boolean).join(", ");
}

async function tellServer(subscription: PushSubscription) {
  const [owner, chosen] = [player.peek()?.id, language.peek()];
  const { endpoint, keys } = subscription.toJSON();
  const request = { endpoint, ...keys, language: chosen, label: label() };
  const { deviceId } = await accountService.subscribePush(request, { signal: ACROSS_PAGES });
  pushedTo.value = `${owner} ${deviceId} ${chosen} ${endpoint}`;
}

/** Says whether the player has allowed it. Safari asks only straight after a tap. */
export async function subscribe(applicationServerKey: string) {
  if ((await Notification.requestPermission()) !== "granted") return false;
  const { pushManager } = await navigator.serviceWorker.ready;
  // An old one may be another player's, or have the key of a server that was here before.
  await (await pushManager.getSubscription())?.unsubscribe();
  await tellServer(await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }));
  return true;
}

export const thisDevice = () => pushedTo.value.split(" ")[1];

/** Tells the server of a new language or endpoint, unless the subscription has ended there. */
export async function keepUp() {
  const [owner, device, told, endpoint] = pushedTo.peek().split(" ");
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.getSubscription();
  const { settings } = await noticeService.getNotices({}, { signal: ACROSS_PAGES });
  if (owner !== player.peek()?.id || !settings?.devices.some(({ id }) => id === device)) {
    pushedTo.value = "";
  } else if (!subscription) {
    await noticeService.unsubscribePush({ deviceId: device }, { signal: ACROSS_PAGES });
    pushedTo.value = "";
  } else if (told !== language.peek() || endpoint !== subscription.endpoint) {
    await tellServer(subscription);
  }
}

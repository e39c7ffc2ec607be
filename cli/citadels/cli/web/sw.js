// Shows pushed notices. It handles no request and caches nothing, so the client and every game
// always come from the server.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, tag, url } = event.data.json();
  const looks = { icon: "icon-192.png", badge: "badge.png" };
  event.waitUntil(
    registration.showNotification(title, { ...looks, body, tag, renotify: !!tag, data: url }),
  );
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { hash } = new URL(event.notification.data ?? "", registration.scope);
  event.waitUntil(show(hash || "#/"));
});

/** Goes to that address in a window that runs the client, or else in a new one. */
async function show(hash) {
  const all = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const own = all.filter(({ url }) => url.split(/[?#]/)[0] === registration.scope);
  const chosen = own.find(({ url }) => url.includes(hash)) ?? own[0];
  if (!chosen) return clients.openWindow(registration.scope + hash);
  chosen.postMessage(hash);
  return chosen.focus();
}

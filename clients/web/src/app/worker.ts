/** The page's side of `public/sw.js`. A browser has service workers only on HTTPS or localhost. */
import { effect } from "@preact/signals";
import { here } from "../route";
import { visible } from "../ui/visible";

export async function startWorker() {
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  // A browser that refuses storage refuses a worker too. The client works without one.
  const registration = await workers?.register("sw.js").catch(() => undefined);
  if (!workers || !registration) return;
  workers.onmessage = ({ data }) => {
    location.hash = data;
  };
  // A notice has done its work once its table is on show. Safari has none outside an installed app.
  effect(() => {
    const { id } = here.value;
    if (!id || !visible.value || !("getNotifications" in registration)) return;
    registration.getNotifications({ tag: id }).then((notices) => {
      for (const notice of notices) notice.close();
    });
  });
}

import { signal } from "@preact/signals";
import { type ComponentType, render } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { hasCatalog } from "./catalog";
import { Bulletin } from "./feed/Bulletin";
import { Header } from "./Header";
import { Lobby } from "./lobby/Lobby";
import "./feed/alerts";
import { PAGES } from "./pages";
import "./app/release";
import { startWorker } from "./app/worker";
import { type PageProps, route, visits } from "./route";
import { shutOut } from "./site";
import { SiteNotice } from "./site/face";
import { Alerts } from "./ui/Dialog";
import { Offline } from "./ui/Offline";
import { Problem } from "./ui/Problem";
import { Toast } from "./ui/Toast";

/** The pages that a members-only site shows without an account. They need no catalogue. */
const OPEN_TO_STRANGERS = ["player", "site", "mail"];

const loaded = signal<Record<string, ComponentType<PageProps>>>({});

async function load(page: string) {
  const Shown = await PAGES[page]?.();
  if (Shown) loaded.value = { ...loaded.peek(), [page]: Shown };
}

function Page() {
  const { page: asked, ...props } = useMemo(() => route(), []);
  const forStrangers = OPEN_TO_STRANGERS.includes(asked);
  // The address stays, so that signing in leads to the page that was asked for.
  const page = shutOut.value && !forStrangers ? "player" : asked;
  useLayoutEffect(() => void load(page), [page]);
  if (!Object.hasOwn(PAGES, page)) return <Lobby />;
  const Shown = loaded.value[page];
  const ready = hasCatalog.value || forStrangers || shutOut.value;
  return Shown && ready ? <Shown {...props} /> : <Problem />;
}

const ALERTS = (
  <>
    <Offline />
    <Bulletin />
  </>
);

function App() {
  return (
    <Alerts value={ALERTS}>
      <Header />
      <SiteNotice />
      <div class="alerts" role="status">
        {ALERTS}
      </div>
      <Page key={visits.value} />
      <Toast />
    </Alerts>
  );
}

export function start() {
  render(<App />, document.getElementById("app") as HTMLElement);
  // Most visits lead to a table, so its page is fetched as soon as the network is free.
  hasCatalog.subscribe((free) => free && load("game").then(startWorker));
}

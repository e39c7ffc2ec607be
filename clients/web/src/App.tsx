import { WifiOff } from "lucide-preact";
import type { ComponentType } from "preact";
import { useMemo } from "preact/hooks";
import { offline } from "./api";
import { catalog } from "./catalog";
import { Bulletin } from "./feed/Bulletin";
import { Header } from "./Header";
import { Lobby } from "./lobby/Lobby";
import "./feed/alerts";
import * as pages from "./pages";
import { type PageProps, route, visits } from "./route";
import { t } from "./text";
import { Problem } from "./ui/Problem";
import { Toast } from "./ui/Toast";

const PAGES = new Map<string, ComponentType<PageProps>>(Object.entries(pages));

function Page() {
  const { page, ...props } = useMemo(() => route(), []);
  if (!catalog.value.editions.length) return <Problem />;
  const Shown = PAGES.get(page) ?? Lobby;
  return <Shown {...props} />;
}

export function App() {
  return (
    <>
      <Header />
      <div role="status">
        {offline.value && (
          <p class="offline">
            <WifiOff />
            {t("offline")}
          </p>
        )}
      </div>
      <Page key={visits.value} />
      <Bulletin />
      <Toast />
    </>
  );
}

import { WifiOff } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { offline } from "./api";
import { Gallery } from "./cards/Gallery";
import { catalog } from "./catalog";
import { Header } from "./Header";
import { Lobby } from "./lobby/Lobby";
import { PlayerPage } from "./lobby/PlayerPage";
import { ReplayPage } from "./replay/ReplayPage";
import { route, visits } from "./route";
import { GamePage } from "./table/GamePage";
import { t } from "./text";
import { Problem } from "./ui/Problem";
import { Toast } from "./ui/Toast";

function Page() {
  const { page, id, query } = useMemo(route, []);
  const address = { gameId: id, inviteCode: query.get("invite") ?? "" };
  if (!catalog.value.editions.length) return <Problem error={undefined} />;
  switch (page) {
    case "game":
      return <GamePage address={address} />;
    case "replay":
      return <ReplayPage address={address} query={query} />;
    case "cards":
      return <Gallery />;
    case "player":
      return <PlayerPage carried={query.get("key") ?? ""} />;
    default:
      return <Lobby />;
  }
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
      <Toast />
    </>
  );
}

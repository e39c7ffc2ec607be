import { WifiOff } from "lucide-preact";
import { offline } from "./api";
import { Gallery } from "./cards/Gallery";
import { catalog } from "./catalog";
import { Header } from "./Header";
import { Lobby } from "./lobby/Lobby";
import { PlayerPage } from "./lobby/PlayerPage";
import { ReplayPage } from "./replay/ReplayPage";
import { route } from "./route";
import { GamePage } from "./table/GamePage";
import { t } from "./text";
import { Problem } from "./ui/Problem";
import { Toast } from "./ui/Toast";

function Page() {
  const { page, id, query } = route.value;
  const address = { gameId: id, inviteCode: query.get("invite") ?? "" };
  if (!catalog.value.editions.length) return <Problem error={undefined} />;
  switch (page) {
    case "game":
      return <GamePage key={`${id} ${address.inviteCode}`} address={address} />;
    case "replay":
      return <ReplayPage key={`${id} ${query}`} address={address} query={query} />;
    case "cards":
      return <Gallery />;
    case "player":
      return <PlayerPage key={query.get("key")} carried={query.get("key") ?? ""} />;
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
      <Page />
      <Toast />
    </>
  );
}

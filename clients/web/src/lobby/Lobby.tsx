import { Plus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { token } from "../api";
import { Install } from "../app/Install";
import { Skyline } from "../art/Art";
import { hasCatalog } from "../catalog";
import { MyGames } from "../feed/MyGames";
import { GameState } from "../gen/citadels/v1/table_pb";
import { link } from "../route";
import { siteName } from "../site";
import { SiteLinks } from "../site/face";
import { t } from "../text";
import { Section } from "../ui/controls";
import { CodeForm } from "./CodeForm";
import { FindGame } from "./FindGame";
import { GameList, ListedGames } from "./GameList";
import { NewTable } from "./NewTable";
import { PlayBots } from "./PlayBots";

export function Lobby() {
  const [creating, setCreating] = useState(false);
  const [finding, setFinding] = useState(false);
  return (
    <main class="lobby">
      <section class={token.value ? "hero brief" : "hero"}>
        <h1>{siteName.value}</h1>
        <p>{t("lobby.tagline")}</p>
        <PlayBots>
          <div class="others">
            <button type="button" class="button quiet" onClick={() => setFinding(true)}>
              <Users />
              {t("find")}
            </button>
            <button type="button" class="button quiet" onClick={() => setCreating(true)}>
              <Plus />
              {t("lobby.create")}
            </button>
          </div>
        </PlayBots>
        <Skyline />
      </section>
      <div class="page">
        <div class="lists">
          {token.value && <MyGames key={token.value} />}
          <Section title={t("lobby.open")}>
            <ListedGames state={GameState.OPEN} />
            <CodeForm />
          </Section>
          <GameList title={t("lobby.live")} state={GameState.RUNNING} />
          <GameList title={t("lobby.finished")} state={GameState.ENDED} />
        </div>
        <footer>
          <a href={link("guide")}>{t("how_to_play")}</a> ·{" "}
          <a href={link("records")}>{t("records.open")}</a>
          <Install />
          <SiteLinks />
          <p>{t("lobby.credit")}</p>
        </footer>
      </div>
      {finding && hasCatalog.value && <FindGame onClose={() => setFinding(false)} />}
      {creating && hasCatalog.value && <NewTable onClose={() => setCreating(false)} />}
    </main>
  );
}

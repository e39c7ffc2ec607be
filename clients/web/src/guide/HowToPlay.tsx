import { GraduationCap } from "lucide-preact";
import { lobbyService, randomText } from "../api";
import { Cards } from "../cards/Card";
import { CardSheet } from "../cards/CardSheet";
import { makeTable } from "../lobby/newGame";
import { NameField } from "../players/NameField";
import { link } from "../route";
import { t } from "../text";
import { useAction } from "../ui/notice";
import { restartGuide } from "./Tip";
import "./guide.css";

const FIRST_CAST = "assassin thief magician king bishop merchant architect warlord".split(" ");
const ONE_OF_EACH_TYPE = ["castle", "temple", "market", "prison", "library"];

async function playGuidedGame() {
  const options = { bots: Array(3).fill("easy"), startWhenFull: true, entropy: randomText() };
  const origin = { case: "setup" as const, value: { seats: 4, preset: "first_game" } };
  await makeTable("guided", (requestId) => lobbyService.createGame({ requestId, origin, options }));
  restartGuide();
}

/** The game in three steps. */
export function Primer() {
  return (
    <ol class="primer">
      {(["draft", "turn", "score"] as const).map((step) => (
        <li key={step}>
          <strong>{t(`primer.${step}`)}</strong>
          {t(`primer.${step}.text`)}
        </li>
      ))}
    </ol>
  );
}

export function HowToPlay() {
  const act = useAction();
  return (
    <main class="page how-to-play">
      <h1>{t("how_to_play")}</h1>
      <section class="panel stack">
        <p>{t("how.goal")}</p>
        <form class="inline" onSubmit={act(playGuidedGame)}>
          <NameField />
          <button type="submit" class="button primary">
            <GraduationCap />
            {t("guide.start")}
          </button>
        </form>
      </section>
      <section class="panel stack">
        <h2>1. {t("primer.draft")}</h2>
        <p>{t("how.draft")}</p>
        <Cards label={t("characters")} ids={FIRST_CAST} />
        <p>{t("how.bluff")}</p>
      </section>
      <section class="panel stack">
        <h2>2. {t("primer.turn")}</h2>
        <p>{t("how.turn")}</p>
        <ul class="points">
          {(["gather", "build", "ability", "income"] as const).map((step) => (
            <li key={step}>{t(`how.${step}`)}</li>
          ))}
        </ul>
        <Cards label={t("districts")} ids={ONE_OF_EACH_TYPE} />
        <p>{t("how.districts")}</p>
      </section>
      <section class="panel stack">
        <h2>3. {t("primer.score")}</h2>
        <p>{t("how.end")}</p>
        <ul class="points">
          {(["cost", "types", "complete", "uniques"] as const).map((line) => (
            <li key={line}>{t(`how.score.${line}`)}</li>
          ))}
        </ul>
        <p class="hint">{t("how.variants")}</p>
        <a href={link("cards")}>{t("how.all_cards")}</a>
      </section>
      <CardSheet />
    </main>
  );
}

import { reasonOf } from "../api";
import { Scene } from "../art/Art";
import { CodeForm } from "../lobby/CodeForm";
import { t } from "../text";
import { explain } from "./notice";

interface Props {
  error?: unknown;
  /** In place of the words for a game, and of the server's. */
  title?: string;
  reason?: string;
}

/** Stands in for a page that is still loading, or that the server will not show. */
export function Problem({ error, title, reason }: Props) {
  if (!error)
    return (
      <main class="page">
        <p class="loading" role="status">
          {t("loading")}
        </p>
      </main>
    );
  return (
    <main class="page narrow">
      <section class="panel stack">
        <div class="vignette" data-type="unique">
          <Scene id="haunted_quarter" />
        </div>
        <h1>{title ?? t("game.unavailable")}</h1>
        <p>{reason ?? explain(error)}</p>
        {reasonOf(error) === "GAME_NOT_FOUND" && <CodeForm />}
        <a href="#/">{t("to_lobby")}</a>
      </section>
    </main>
  );
}

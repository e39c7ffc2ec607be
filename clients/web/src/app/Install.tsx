import { signal } from "@preact/signals";
import { Smartphone } from "lucide-preact";
import { t } from "../text";

/** The browser's own question whether to install, once it offers one. */
const question = signal<{ prompt: () => void } | undefined>(undefined);
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  question.value = event as Event & { prompt: () => void };
});

function ask() {
  question.value?.prompt();
  question.value = undefined;
}

/** iOS has no such question, and says in this way that the page is not an installed app. */
export const installsByHand =
  "standalone" in navigator && !navigator.standalone && "ontouchend" in document;

/** The way to install the client as an app, where there is one. */
export function Install() {
  if (installsByHand)
    return (
      <details>
        <summary>{t("install")}</summary>
        <p>{t("install.ios")}</p>
      </details>
    );
  if (!question.value) return null;
  return (
    <p>
      <button type="button" class="button quiet" onClick={ask}>
        <Smartphone />
        {t("install")}
      </button>
    </p>
  );
}

import { effect } from "@preact/signals";
import { SunMoon, UserRound } from "lucide-preact";
import { Emblem } from "./art/Emblem";
import { player } from "./player";
import { stored } from "./stored";
import { chosenLanguage, language, t } from "./text";
import { LANGUAGES } from "./text/languages";
import { IconButton } from "./ui/controls";

const theme = stored("theme");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  document.documentElement.lang = language.value;
});

/** Leaves the system's theme for the other one, or goes back to following the system. */
function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.value = theme.value === other ? "" : other;
}

export function Header() {
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <Emblem id="city" />
        Citadels
      </a>
      <nav>
        <a href="#/cards">
          <Emblem id="cards" />
          <span>{t("cards")}</span>
        </a>
        <a href="#/player">
          <UserRound />
          <span>{player.value?.name ?? t("player")}</span>
        </a>
      </nav>
      <select
        aria-label={t("language")}
        value={language.value}
        onChange={(event) => {
          chosenLanguage.value = event.currentTarget.value;
        }}
      >
        {Object.entries(LANGUAGES).map(([id, name]) => (
          <option key={id} value={id} lang={id}>
            {name}
          </option>
        ))}
      </select>
      <IconButton icon={SunMoon} label={t("theme")} onClick={switchTheme} />
    </header>
  );
}

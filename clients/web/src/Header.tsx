import { effect } from "@preact/signals";
import { Eye, GraduationCap, Layers, Medal, Menu, SunMoon, Trophy, UserRound } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { token } from "./api";
import { Emblem } from "./art/Emblem";
import { myGames } from "./feed/playerStream";
import { player } from "./player";
import { here, link } from "./route";
import { shutOut, siteName } from "./site";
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

const PAGES = [
  ["tournaments", "tournaments", Medal],
  ["watch", "watch", Eye],
  ["leaderboard", "ratings.leaderboard", Trophy],
  ["guide", "how_to_play", GraduationCap],
  ["cards", "cards", Layers],
] as const;

export function Header() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    if (!open) return;
    const closing = new AbortController();
    const close = () => setOpen(false);
    const isOwn = (event: Event) =>
      (event.target as Element).closest("#menu, [aria-controls=menu]");
    addEventListener("pointerdown", (event) => isOwn(event) || close(), closing);
    addEventListener("keydown", ({ key }) => key === "Escape" && close(), closing);
    return () => closing.abort();
  }, [open]);
  const calling = myGames.value?.filter(
    (own) => (own.myMove || own.invited) && own.game?.id !== here.value.id,
  ).length;
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <Emblem id="city" />
        <bdi>{siteName.value}</bdi>
        {!!calling && (
          <span class="count" role="img" aria-label={t("mine.calling", { count: calling })}>
            {calling}
          </span>
        )}
      </a>
      {/* On a wide screen its contents are always shown. */}
      <div id="menu" class={open ? "open" : undefined}>
        <nav>
          {(shutOut.value ? [] : PAGES).map(([page, label, Icon]) => (
            <a
              key={page}
              href={link(page)}
              aria-current={page === here.value.page && "page"}
              onClick={() => setOpen(false)}
            >
              <Icon />
              {t(label)}
            </a>
          ))}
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
      </div>
      <a class="own" href={link("player")}>
        <UserRound />
        <span>{player.value?.name ?? t(token.value ? "player" : "account.sign_in")}</span>
      </a>
      <button
        type="button"
        class="icon-button"
        aria-label={t("menu")}
        aria-controls="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Menu />
      </button>
    </header>
  );
}

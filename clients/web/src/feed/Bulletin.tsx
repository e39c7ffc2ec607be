/** The one place where a player hears what concerns them, at the top of every page and dialog. */
import { effect, signal } from "@preact/signals";
import { signedOut } from "../player";
import { Standing } from "../players/Standing";
import { ReportNews } from "../reports/ReportNews";
import { gameLink, here, link, visits } from "../route";
import { sitterNames } from "../table/seats";
import { t } from "../text";
import { offerText } from "./alerts";
import { Line } from "./Line";
import { happened, type Item, keyOf, waiting } from "./news";
import { myGames } from "./playerStream";
import "./feed.css";

const MOST_SHOWN = 2;
/** A table's own page does not show these. */
const TOLD_AT_THE_TABLE = ["declined", "uninvited"];
/** These are under "My games". */
const IN_THE_LOBBY = ["invited", "move"];
/** The table is no longer the player's, and may be private. */
const UNLINKED = ["uninvited", "unseated"];

/** The tables that the player has left or declined here, which is no news. */
export const givenUp = new Set<string>();

/** What has happened while this page was shown, the latest first. */
const events = signal<Item[]>([]);
/** The keys of what waits and has been dismissed, or seen at its table. */
const seen = signal<string[]>([]);

const isHere = ({ game }: Item) => here.value.page === "game" && here.value.id === game.id;

visits.subscribe(() => {
  events.value = [];
});

let known = myGames.peek();
myGames.subscribe((now) => {
  const fresh = known && now ? happened(known, now) : [];
  known = now;
  const wanted = fresh.filter((item) =>
    UNLINKED.includes(item.kind) && givenUp.delete(item.game.id)
      ? false
      : !isHere(item) || TOLD_AT_THE_TABLE.includes(item.kind),
  );
  const outdated = ({ kind, game }: Item) =>
    UNLINKED.includes(kind) === !!now?.some((own) => own.game?.id === game.id) && kind !== "over";
  events.value = now ? [...wanted, ...events.peek().filter((item) => !outdated(item))] : [];
});

effect(() => {
  if (!myGames.value) return;
  const items = waiting(myGames.value);
  seen.value = items.filter((item) => isHere(item) || seen.peek().includes(keyOf(item))).map(keyOf);
});

function dismiss({ game }: Item) {
  const others = (item: Item) => item.game.id !== game.id;
  events.value = events.value.filter(others);
  seen.value = [
    ...seen.value,
    ...waiting(myGames.value ?? [])
      .filter((item) => !others(item))
      .map(keyOf),
  ];
}

function textOf({ kind, game, name = "" }: Item) {
  return kind === "invited" ? offerText(game) : t(`mine.${kind}`, { name });
}

export function Bulletin() {
  const { page } = here.value;
  const open = waiting(myGames.value ?? []).filter(
    (item) => !seen.value.includes(keyOf(item)) && (page || !IN_THE_LOBBY.includes(item.kind)),
  );
  const urgent = open.filter(({ kind }) => kind !== "invited");
  const items = [...urgent, ...events.value, ...open]
    .filter((item, index, all) => all.findIndex(({ game }) => game.id === item.game.id) === index)
    .slice(0, MOST_SHOWN);
  return (
    <>
      <Standing />
      {signedOut.value && (
        <Line
          onDismiss={() => {
            signedOut.value = "";
          }}
        >
          {t("player.signed_out")}{" "}
          {page !== "player" && <a href={link("player")}>{t("account.sign_in")}</a>}
        </Line>
      )}
      {items.map((item) => (
        <Line key={keyOf(item)} onDismiss={() => dismiss(item)}>
          {UNLINKED.includes(item.kind) || isHere(item) ? (
            <b>{textOf(item)}</b>
          ) : (
            <a href={gameLink(item.game.id)}>{textOf(item)}</a>
          )}
          {!isHere(item) && <small>{sitterNames(item.game)}</small>}
        </Line>
      ))}
      <ReportNews />
    </>
  );
}

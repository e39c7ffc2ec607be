import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Emblem } from "../art/Emblem";
import { Cards } from "../cards/Card";
import type { Update } from "../gen/citadels/v1/table_pb";
import { Primer } from "../guide/HowToPlay";
import { link } from "../route";
import { t, textFor } from "../text";
import { Dialog } from "../ui/Dialog";
import { Cast } from "./Cast";
import { useTable } from "./context";
import { Log } from "./Log";
import { SeatPanel } from "./SeatPanel";

interface Props {
  /** What the log tells of. */
  updates: Update[];
  menu?: ComponentChildren;
  /** What goes above the cities, and what goes above the log. */
  above?: ComponentChildren;
  aside?: ComponentChildren;
  /** What stays at the foot of the screen. */
  children?: ComponentChildren;
}

export function Board({ updates, menu, above, aside, children }: Props) {
  const { view } = useTable();
  const [reading, setReading] = useState(false);
  // The waiting room before it may have been scrolled.
  useLayoutEffect(() => void scrollTo(0, 0), []);
  return (
    <main class="board" data-seats={view.seats.length}>
      <div class="overview">
        <h1>{t("round", { round: view.round })}</h1>
        <span class="phase">{textFor(`phase.${view.phase}`)}</span>
        <span class="stat">
          <Emblem id="cards" />
          {t("deck", { count: view.deckSize })}
        </span>
        {view.tax > 0 && (
          <span class="stat">
            <Emblem id="gold" />
            {t("tax", { count: view.tax })}
          </span>
        )}
        <span class="menu">
          <button type="button" class="button quiet" onClick={() => setReading(true)}>
            {t("rules")}
          </button>
          {menu}
        </span>
      </div>
      <div class="field-of-play">
        {above}
        <Cast />
        <div class="seats">
          {view.seats.map((seat) => (
            <SeatPanel key={seat.seat} seat={seat} />
          ))}
        </div>
      </div>
      <div class="side">
        {aside}
        <Log updates={updates} />
      </div>
      <div class="foot">{children}</div>
      {reading && (
        <Dialog title={t("rules")} onClose={() => setReading(false)} wide>
          <Primer />
          <p>
            {t("city_size", { count: view.citySize })}{" "}
            <a href={link("guide")}>{t("how_to_play")}</a>
          </p>
          <h3>{t("characters")}</h3>
          <Cards label={t("characters")} ids={view.cast.map((character) => character.id)} />
          <h3>{t("uniques")}</h3>
          <Cards label={t("uniques")} ids={view.uniques} />
          {view.deck.length > 0 && (
            <>
              <h3>{t("open_deck")}</h3>
              <Cards label={t("open_deck")} ids={view.deck} />
            </>
          )}
        </Dialog>
      )}
    </main>
  );
}

import { Bot, Cpu, ShieldCheck } from "lucide-preact";
import { Portrait } from "../art/Art";
import { Emblem } from "../art/Emblem";
import { Card, Cards, inspected, keyed, useCard } from "../cards/Card";
import type { SeatView } from "../gen/citadels/v1/board_pb";
import { ProfileLink } from "../ratings/ProfileLink";
import { t } from "../text";
import { numbers } from "../ui/controls";
import { useSecrets, useTable } from "./context";
import { movesOf } from "./OfferButtons";
import { idOf, inCity, naming } from "./offers";
import { botName, mySeat, Shield, seatName } from "./seats";

function Stat({ emblem, label, value }: { emblem: string; label: string; value: number | string }) {
  return (
    <span class="stat" role="img" aria-label={label} title={label}>
      <Emblem id={emblem} />
      <b key={value}>{value}</b>
    </span>
  );
}

export function Purse({ seat }: { seat: number }) {
  const { view } = useTable();
  const known = useSecrets(seat)?.points;
  const { gold, handSize, points, cityCount } = view.seats[seat - 1] as SeatView;
  return (
    <span class="purse">
      <Stat emblem="gold" label={t("stat.gold", { count: gold })} value={gold} />
      <Stat emblem="cards" label={t("stat.hand", { count: handSize })} value={handSize} />
      <Stat
        emblem="city"
        label={t("stat.city", { count: cityCount, size: view.citySize })}
        value={`${cityCount}/${view.citySize}`}
      />
      <Stat
        emblem="points"
        label={t("stat.points", { count: known ?? points })}
        value={known ?? points}
      />
    </span>
  );
}

function Revealed({ id }: { id: string }) {
  const { name, number } = useCard({ id });
  return (
    <button
      type="button"
      class="medallion"
      data-rank={number}
      aria-label={name}
      title={name}
      onClick={() => {
        inspected.value = { id };
      }}
    >
      <Portrait id={id} close />
    </button>
  );
}

export function SeatPanel({ seat: shown }: { seat: SeatView }) {
  const { game, view, seat: viewer, offers } = useTable();
  const { seat, city } = shown;
  const name = seatName(game, seat);
  const sitter = game.seats[seat - 1];
  const secrets = useSecrets(seat);
  const targets = inCity(offers, seat, viewer);
  const badge = (label: string) => ({
    class: "badge",
    role: "img" as const,
    "aria-label": label,
    title: label,
  });
  return (
    <section
      class="seat panel"
      data-seat={seat}
      aria-label={name}
      aria-current={view.prompt?.seat === seat}
    >
      <div class="seat-head">
        <Shield seat={seat} />
        <h2>
          <ProfileLink game={game} seat={seat} />
        </h2>
        {seat === mySeat(game)?.seat && <span class="tag">{t("viewer")}</span>}
        {sitter?.bot && (
          <span
            {...badge(
              sitter.playerId
                ? t(sitter.resigned ? "seat.resigned" : "seat.held")
                : botName(sitter.bot),
            )}
          >
            <Bot />
          </span>
        )}
        {sitter?.program && (
          <span {...badge(t("account.program"))}>
            <Cpu />
          </span>
        )}
        {view.crown === seat && (
          <span {...badge(t("crown"))}>
            <Emblem id="crown" />
          </span>
        )}
        {shown.shielded && (
          <span {...badge(t("seat.shielded"))}>
            <ShieldCheck />
          </span>
        )}
        {shown.characters.map((id) => (
          <Revealed key={id} id={id} />
        ))}
        {shown.complete && <span class="tag complete">{t("seat.complete")}</span>}
        <Purse seat={seat} />
      </div>
      <ul class="city" aria-label={t("city")}>
        {keyed(city.map(idOf)).map(([key, id], index) => (
          <li key={key}>
            <Card id={id} built={city[index]} moves={movesOf(naming(targets, id))} />
          </li>
        ))}
        {!shown.complete &&
          numbers(shown.cityCount + 1, view.citySize).map((plot) => (
            <li key={plot} class="plot" aria-hidden="true">
              <Emblem id="city" />
            </li>
          ))}
      </ul>
      {secrets && view.secrets.length > 1 && (!view.result || secrets.hand.length > 0) && (
        <div class="open-hand">
          <Emblem id="cards" />
          <Cards label={t("hand")} ids={secrets.hand} />
          {secrets.drawn.length > 0 && <Cards label={t("choose_from")} ids={secrets.drawn} />}
        </div>
      )}
    </section>
  );
}

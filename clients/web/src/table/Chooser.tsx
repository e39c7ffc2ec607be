import { useState } from "preact/hooks";
import { Card, keyed } from "../cards/Card";
import type { Blank, Offer } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { Dialog } from "../ui/Dialog";
import { useTable } from "./context";
import { annotated } from "./markers";
import { OfferButton } from "./OfferButtons";
import { cardOf, groupBy, idOf, inCity, verbName } from "./offers";
import { Purse } from "./SeatPanel";
import { Shield, seatName } from "./seats";
import { Terms } from "./Terms";

interface Props {
  offers: Offer[];
  play: (offer: Offer, items: string[]) => void;
  onClose: () => void;
}

/** Narrows one verb's offers down to one, or fills that one's blank. */
export function Chooser({ offers, play, onClose }: Props) {
  const only = offers.length === 1 ? offers[0] : undefined;
  const { game, seat: mine } = useTable();
  const seats = groupBy(offers, (move) => move.seat).sort(
    ([a], [b]) => Number(a === mine) - Number(b === mine),
  );
  const varies = new Set(offers.map(({ move }) => cardOf(move))).size > 1;
  return (
    <Dialog title={only?.label ?? verbName(offers)} onClose={onClose} wide>
      {only?.blank ? (
        <Filler offer={only} blank={only.blank} play={play} />
      ) : (
        <div class="choices">
          {offers.every((offer) => offer.endsTurn) && <p>{t("ends_turn")}</p>}
          {seats.map(([seat, group]) => (
            <div key={seat} class="choice">
              {seat > 0 && (
                <div class="seat-head">
                  <Shield seat={seat} />
                  <h3>{seatName(game, seat)}</h3>
                  <Purse seat={seat} />
                </div>
              )}
              {varies && offers[0]?.move?.verb === "swap_characters" && (
                <p>{t("theater.give", { name: seatName(game, seat) })}</p>
              )}
              {varies ? (
                <ByCard offers={group} seat={seat || mine} />
              ) : (
                <div class="buttons">
                  {group.map((offer) => (
                    <OfferButton key={offer.notation} offers={[offer]} />
                  ))}
                </div>
              )}
            </div>
          ))}
        </div>
      )}
    </Dialog>
  );
}

function ByCard({ offers, seat }: { offers: Offer[]; seat: number }) {
  const table = useTable();
  const city = inCity(offers, seat, table.seat).length ? table.view.seats[seat - 1]?.city : [];
  return (
    <ul class="cards">
      {groupBy(offers, cardOf).map(([id, group]) => (
        <li key={id}>
          <Card
            {...annotated(table, id)}
            built={city?.find((built) => idOf(built) === id)}
            moves={<OfferButton offers={group} />}
          />
          <OfferButton offers={group} short />
        </li>
      ))}
    </ul>
  );
}

function Filler({ offer, blank, play }: { offer: Offer; blank: Blank } & Pick<Props, "play">) {
  const table = useTable();
  const [chosen, setChosen] = useState<number[]>([]);
  const { candidates, min, max } = blank;
  const toggle = (index: number) =>
    setChosen(
      chosen.includes(index)
        ? chosen.filter((other) => other !== index)
        : [...chosen, index].slice(-max),
    );
  return (
    <>
      <p>{min === max ? t("blank.exactly", { min }) : t("blank.between", { min, max })}</p>
      <ul class="cards">
        {keyed(candidates).map(([key, id], index) => (
          <li key={key}>
            <Card
              {...annotated(table, id)}
              pressed={chosen.includes(index)}
              onClick={() => toggle(index)}
            />
          </li>
        ))}
      </ul>
      <Terms offer={offer} items={chosen.length} />
      <div class="buttons">
        <button
          type="button"
          class="button primary"
          disabled={chosen.length < min}
          onClick={() =>
            play(
              offer,
              chosen.map((index) => candidates[index] as string),
            )
          }
        >
          {t("blank.confirm", { count: chosen.length })}
        </button>
      </div>
    </>
  );
}

/** What an offer costs and brings, as the server's `Terms` tell it. */
import { Emblem } from "../art/Emblem";
import { Cards } from "../cards/Card";
import type { Offer, Terms as OfferTerms } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { useSecrets, useTable } from "./context";
import { seatName } from "./seats";

/** An offer's price in signs, and if asked its `gains`, for a button too small for its label. */
export function Amounts({ terms, gains }: { terms: OfferTerms; gains: boolean }) {
  const { goldPaid, goldPerItem, tax, goldGained, cardsGained } = terms;
  // Such a price depends on the cards that are chosen next.
  if (goldPerItem) return null;
  const amount = (emblem: string, text: string) => (
    <span class="amount">
      <Emblem id={emblem} />
      {text}
    </span>
  );
  return (
    <>
      {goldPaid + tax > 0 && amount("gold", tax ? `${goldPaid}+${tax}` : `${goldPaid}`)}
      {gains && goldGained > 0 && amount("gold", `+${goldGained}`)}
      {gains && cardsGained > 0 && amount("cards", `+${cardsGained}`)}
    </>
  );
}

function Lot({ title, ids, lost }: { title: string; ids: string[]; lost?: boolean }) {
  if (!ids.length) return null;
  return (
    <div class={lost ? "lost" : undefined}>
      <h3>{title}</h3>
      <Cards label={title} ids={ids} />
    </div>
  );
}

/** The whole bargain, with `items` cards chosen in the offer's blank. */
export function Terms({ offer: { terms, move }, items = 0 }: { offer: Offer; items?: number }) {
  const { game, view, seat } = useTable();
  const hand = useSecrets(seat)?.hand ?? [];
  if (!terms) return null;
  const { lostTo, paidTo, museumCardsLost } = terms;
  const paid = terms.goldPaid - items * terms.goldPerItem;
  const taxed = terms.tax > 0 && (view.seats[seat - 1]?.gold ?? 0) > paid;
  const drawn = terms.cardsGained + items * terms.cardsPerItem;
  const receiver = lostTo?.seat && lostTo.seat !== seat ? seatName(game, lostTo.seat) : "";
  const lostTitle = receiver
    ? t("terms.give", { name: receiver })
    : t(lostTo?.zone === "museum" ? "terms.museum" : "terms.lose");
  const lines = [
    terms.itemsLost &&
      (receiver ? t("terms.items_to", { name: receiver }) : t("terms.items_discarded")),
    museumCardsLost > 0 && t("terms.under", { count: museumCardsLost }),
    (paid > 0 || terms.goldPerItem > 0) &&
      (paidTo
        ? t("terms.pay_to", { count: paid, name: seatName(game, paidTo) })
        : t("terms.pay", { count: paid })),
    taxed && t("terms.tax", { count: terms.tax }),
    terms.goldGained > 0 && t("terms.gold", { count: terms.goldGained }),
    drawn + terms.cardsPerItem > 0 && t("terms.cards", { count: drawn }),
  ].filter((line) => line !== false);
  const taken = terms.rivalLoses.filter((id) => !terms.districtsGained.includes(id));
  return (
    <div class="terms">
      <Lot
        lost
        title={lostTitle}
        ids={[...terms.districtsLost, ...(terms.handLost ? hand : terms.cardsLost)]}
      />
      <Lot title={t("terms.gain")} ids={terms.districtsGained} />
      <Lot title={t("terms.rival", { name: seatName(game, move?.seat ?? 0) })} ids={taken} />
      <ul aria-live="polite">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

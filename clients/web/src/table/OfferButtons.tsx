import { Card, type Shown } from "../cards/Card";
import type { Offer } from "../gen/citadels/v1/board_pb";
import { useTable } from "./context";
import { byVerb, cardOf, verbName } from "./offers";
import { Amounts } from "./Terms";

/** A `short` one shows only its verb and amounts, where the button's place says the rest. */
export function OfferButton({ offers, short }: { offers: Offer[]; short?: boolean }) {
  const { view, sending, choose } = useTable();
  const only = offers.length === 1 ? offers[0] : undefined;
  const asksMore = !only || only.blank || only.terms?.lostTo;
  return (
    <button
      // A new prompt's button is a new one, so a second tap does not answer that too.
      key={view.prompt?.revision}
      type="button"
      class="button offer"
      disabled={!!sending}
      data-verb={offers[0]?.move?.verb}
      data-notation={only?.notation}
      aria-label={short ? only?.label : undefined}
      title={short ? only?.label : undefined}
      onClick={() => choose(offers)}
    >
      {(!short && only?.label) || verbName(offers)}
      {asksMore && "…"}
      {short && only?.terms && <Amounts terms={only.terms} gains={!cardOf(only.move)} />}
    </button>
  );
}

/** Plain income is on offer in most turns, and its label would take a row to itself. */
const wordy = (group: Offer[]) => group.length === 1 && group[0]?.notation === "income";

/** A button for each verb, or for each of its offers if they are few and name no card. */
export function OfferButtons({ offers }: { offers: Offer[] }) {
  const groups = byVerb(offers).flatMap(([, group]) =>
    group.length <= 2 && !cardOf(group[0]?.move) ? group.map((offer) => [offer]) : [group],
  );
  return (
    <>
      {groups.map((group) => (
        <OfferButton key={group[0]?.notation} offers={group} short={wordy(group)} />
      ))}
    </>
  );
}

export const movesOf = (offers: Offer[]) =>
  offers.length ? <OfferButtons offers={offers} /> : undefined;

/** A card that offers name, with a button under it for those in `direct`. */
export function OfferedCard({
  offers,
  direct,
  ...shown
}: Shown & { offers: Offer[]; direct: Offer[] }) {
  return (
    <>
      <Card {...shown} moves={movesOf(offers)} />
      {byVerb(direct).map(([verb, group]) => (
        <OfferButton key={verb} offers={group} short />
      ))}
    </>
  );
}

/** Sorts offers for showing. Nothing here decides what is legal. */
import { equals } from "@bufbuild/protobuf";
import { type Built, type Move, MoveSchema, type Offer } from "../gen/citadels/v1/board_pb";
import { textFor } from "../text";

export function groupBy<K>(offers: Offer[], key: (move: Move) => K): [K, Offer[]][] {
  const groups = new Map<K, Offer[]>();
  for (const offer of offers) {
    const group = key(offer.move as Move);
    groups.set(group, [...(groups.get(group) ?? []), offer]);
  }
  return [...groups];
}

export const byVerb = (offers: Offer[]) => groupBy(offers, (move) => move.verb);

export const withVerb = (offers: Offer[], ...verbs: string[]) =>
  offers.filter(({ move }) => verbs.includes(move?.verb ?? ""));

export const cardOf = (move: Move | undefined) => move?.character || move?.district || "";

/** A district in a city, as a move names it. */
export const idOf = (built: Built) => (built.beautified ? `${built.id}+` : built.id);

export const naming = (offers: Offer[], id: string) =>
  offers.filter(({ move }) => cardOf(move) === id);

/** The offer that a whole move answers, with its blank filled as the move has it. */
export function filledBy(offers: Offer[], move: Move, label: string): Offer | undefined {
  const bare = { ...move, items: [] };
  const offer = offers.find((each) => each.move && equals(MoveSchema, each.move, bare));
  return offer && { ...offer, move, label, blank: undefined };
}

export const verbName = ([offer]: Offer[]) =>
  textFor(`verb.${offer?.move?.verb}`) ?? offer?.move?.verb ?? "";

/** The offers whose district lies in that seat's city. */
export const inCity = (offers: Offer[], seat: number, mover: number) =>
  withVerb(offers, "destroy", "seize", "exchange", "armory", "beautify").filter(
    ({ move }) => (move?.seat || mover) === seat,
  );

/** What the viewer knows of a character this round. */
import {
  Ban,
  HandCoins,
  type LucideIcon,
  MailWarning,
  ScrollText,
  Skull,
  WandSparkles,
} from "lucide-preact";
import type { Shown } from "../cards/Card";
import { withId } from "../catalog";
import type { CharacterView, Secrets } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import type { Table } from "./context";
import { seatName } from "./seats";

interface Marker {
  icon: LucideIcon;
  text: string;
  grave?: boolean;
}

export function markersOf(character: CharacterView, secrets: Secrets[]): Marker[] {
  const { id, turnedThreat, turnedWarrant } = character;
  const signed = turnedWarrant === "real" || secrets.some((known) => known.signedWarrant === id);
  const real = turnedThreat === "real" || secrets.some((known) => known.realThreat === id);
  const threat = real ? t("mark.real") : turnedThreat ? t("mark.decoy") : t("mark.threat");
  return [
    character.faceUp && { icon: Ban, text: t("mark.face_up") },
    character.killed && { icon: Skull, text: t("mark.killed"), grave: true },
    character.robbed && { icon: HandCoins, text: t("mark.robbed"), grave: true },
    character.bewitched && { icon: WandSparkles, text: t("mark.bewitched"), grave: true },
    (character.warranted || signed) && {
      icon: ScrollText,
      text: signed ? t("mark.signed") : t("mark.warrant"),
      grave: signed,
    },
    (character.threatened || !!turnedThreat) && { icon: MailWarning, text: threat, grave: real },
  ].filter((marker) => marker !== false);
}

export const holderOf = ({ id, holder }: CharacterView, secrets: Secrets[]) =>
  holder || secrets.find((known) => known.characters.includes(id))?.seat;

/** The card with its markers and holder in words, if it is a character. */
export function annotated({ game, view }: Table, id: string, withHolder = true): Shown {
  const character = withId(view.cast, id);
  if (!character) return { id };
  const holder = holderOf(character, view.secrets);
  const notes = markersOf(character, view.secrets).map((marker) => marker.text);
  if (holder && withHolder) notes.push(seatName(game, holder));
  return { id, notes, ribbon: notes[0] };
}

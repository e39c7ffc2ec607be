import {
  Ban,
  HandCoins,
  type LucideIcon,
  MailWarning,
  ScrollText,
  Skull,
  WandSparkles,
} from "lucide-preact";
import { Portrait } from "../art/Art";
import { inspected, useCard } from "../cards/Card";
import type { CharacterView, Secrets } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { useSecrets, useTable } from "./context";
import { movesOf } from "./OfferButtons";
import { naming } from "./offers";
import { Shield, seatName } from "./seats";

interface Marker {
  icon: LucideIcon;
  text: string;
  grave?: boolean;
}

function markersOf(character: CharacterView, secrets: Secrets[]): Marker[] {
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

export function Cast() {
  const { view } = useTable();
  return (
    <ol class="cast" aria-label={t("characters")}>
      {view.cast.map((character) => (
        <li key={character.id}>
          <Role character={character} />
        </li>
      ))}
    </ol>
  );
}

function Role({ character }: { character: CharacterView }) {
  const { game, view, seat, offers } = useTable();
  const { id, rank, faceUp, killed } = character;
  const { name, text } = useCard({ id });
  const mine = useSecrets(seat)?.characters.includes(id);
  const holder =
    character.holder || view.secrets.find((known) => known.characters.includes(id))?.seat;
  const markers = markersOf(character, view.secrets);
  const notes = [
    ...markers.map((marker) => marker.text),
    ...(holder ? [seatName(game, holder)] : []),
  ];
  const moves = movesOf(naming(offers, id));
  return (
    <button
      type="button"
      class={["role", (faceUp || killed) && "out", mine && "mine", moves && "offered"]
        .filter(Boolean)
        .join(" ")}
      aria-current={view.turn?.character === id}
      aria-label={[`${rank} ${name}`, ...notes].join(", ")}
      title={`${name}\n${text}`}
      onClick={() => {
        inspected.value = { id, notes, moves };
      }}
    >
      <span class="medallion" data-rank={rank}>
        <Portrait id={id} close />
      </span>
      <span class="rank">{rank}</span>
      {!!holder && <Shield seat={holder} />}
      <span class="markers">
        {markers.map((marker) => (
          <span key={marker.text} class={marker.grave ? "marker grave" : "marker"}>
            <marker.icon />
          </span>
        ))}
      </span>
      <strong>{name}</strong>
      <small>{notes[0]}</small>
    </button>
  );
}

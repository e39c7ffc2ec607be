import { Portrait } from "../art/Art";
import { inspected, useCard } from "../cards/Card";
import type { CharacterView } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { useSecrets, useTable } from "./context";
import { annotated, holderOf, markersOf } from "./markers";
import { movesOf } from "./OfferButtons";
import { naming } from "./offers";
import { Shield } from "./seats";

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
  const table = useTable();
  const { view, seat, offers } = table;
  const { id, rank, faceUp, killed } = character;
  const { name, text } = useCard({ id });
  const mine = useSecrets(seat)?.characters.includes(id);
  const holder = holderOf(character, view.secrets);
  const markers = markersOf(character, view.secrets);
  const { notes = [] } = annotated(table, id);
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

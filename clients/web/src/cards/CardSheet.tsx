import { useEffect } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { Face, inspected, type Shown, useCard } from "./Card";

const close = () => {
  inspected.value = undefined;
};

/** Shows the inspected card, large and with its rules. */
export function CardSheet() {
  useEffect(() => close, []);
  return inspected.value ? <Sheet {...inspected.value} /> : null;
}

function Sheet(shown: Shown) {
  const card = useCard(shown);
  return (
    <Dialog title={card.name} onClose={close}>
      <div class="sheet">
        <span class="card" aria-hidden="true">
          <Face {...shown} />
        </span>
        <div class="stack">
          <ul class="tags">
            {[...card.traits, ...(shown.notes ?? [])].map((trait) => (
              <li key={trait}>{trait}</li>
            ))}
          </ul>
          {card.text && <p>{card.text}</p>}
        </div>
      </div>
      {shown.whyNot}
      {inspected.value?.moves && <div class="buttons">{inspected.value.moves}</div>}
    </Dialog>
  );
}

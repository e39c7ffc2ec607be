import { Card, useCard } from "../cards/Card";
import { useEdition } from "../catalog";
import { t } from "../text";
import { Select } from "../ui/controls";

interface Props {
  cast: string[];
  uniques: string[];
  onChange: (change: { cast: string[] } | { uniques: string[] }) => void;
}

/** A cast and unique districts of the host's own. The server says which rule a choice breaks. */
export function CustomCards({ cast, uniques, onChange }: Props) {
  const { characters, districts } = useEdition();
  const ranks = [...new Set(characters.map((card) => card.rank))];
  const toggle = (id: string) =>
    onChange({
      uniques: uniques.includes(id) ? uniques.filter((other) => other !== id) : [...uniques, id],
    });
  return (
    <>
      <div class="custom-cast">
        {ranks.map((rank) => {
          const rivals = characters.filter((card) => card.rank === rank);
          const chosen = rivals.find((card) => cast.includes(card.id))?.id ?? "";
          const options = rivals.map((card) => [card.id, card.name] as const);
          return (
            <div key={rank}>
              {chosen ? <Card id={chosen} /> : <span class="plot" />}
              <Select
                label={t("card.rank", { rank })}
                value={chosen}
                options={rank === ranks.at(-1) ? [["", t("new.nobody")], ...options] : options}
                onChange={(id) =>
                  onChange({ cast: [...cast, id].filter((other) => other && other !== chosen) })
                }
              />
            </div>
          );
        })}
      </div>
      <ul class="custom-uniques" aria-label={t("uniques")}>
        {districts
          .filter((card) => card.type === "unique")
          .map(({ id }) => (
            <Unique key={id} id={id} chosen={uniques.includes(id)} toggle={() => toggle(id)} />
          ))}
      </ul>
    </>
  );
}

function Unique({ id, chosen, toggle }: { id: string; chosen: boolean; toggle: () => void }) {
  const { name, number, text } = useCard({ id });
  return (
    <li>
      <label class="check">
        <input type="checkbox" checked={chosen} onChange={toggle} />
        <span>
          <strong>{name}</strong> {number > 0 && <small>{t("card.cost", { cost: number })}</small>}
          <span class="text">{text}</span>
        </span>
      </label>
    </li>
  );
}

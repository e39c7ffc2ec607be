import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Portrait, Scene } from "../art/Art";
import { Emblem } from "../art/Emblem";
import { catalog, nameOf, useEdition, withId } from "../catalog";
import type { Built } from "../gen/citadels/v1/board_pb";
import { t } from "../text";

/** A character or district, and what is known of this copy of it. */
export interface Shown {
  id: string;
  built?: Built;
  notes?: string[];
  /** A few words across the picture. */
  ribbon?: string;
  /** Why it cannot be played, which is shown with its rules. */
  whyNot?: ComponentChildren;
}

/** The card whose rules are open, with whatever may be done with it. */
export const inspected = signal<(Shown & { moves?: ComponentChildren }) | undefined>(undefined);

export function useCard({ id: marked, built }: Shown) {
  const edition = useEdition();
  const id = marked.replace("+", "");
  const character = withId(edition.characters, id);
  const district = withId(edition.districts, id);
  const { name, text } = character ?? district ?? { name: id, text: "" };
  const type = character?.incomeType ?? district?.type ?? "";
  const typeName = type && nameOf(catalog.value.districtTypes, type);
  const number = character?.rank ?? built?.cost ?? district?.cost ?? 0;
  const beautified = built?.beautified || marked !== id;
  const traits = [
    character ? t("card.rank", { rank: number }) : typeName,
    character && typeName && t("card.income", { type: typeName }),
    !character && number > 0 && t("card.cost", { cost: number }),
    beautified && t("card.beautified"),
    built?.cardsUnder && t("card.under", { count: built.cardsUnder }),
  ].filter(Boolean);
  return { id, name, text, type, typeName, number, beautified, isCharacter: !!character, traits };
}

/** The letters of a name's longest word, which must fit across its card. */
const longestWord = (name: string) => Math.max(...name.split(/[ -]/).map((word) => word.length));

export function Face(shown: Shown) {
  const card = useCard(shown);
  return (
    <span
      class={card.isCharacter ? "face character" : "face district"}
      data-type={card.type}
      data-rank={card.isCharacter ? card.number : undefined}
    >
      {card.isCharacter ? <Portrait id={card.id} /> : <Scene id={card.id} />}
      <span class="number">{card.number || "–"}</span>
      {card.type && (
        <span class="type">
          <Emblem id={card.type} />
        </span>
      )}
      <span class="extras">
        {card.beautified && <Emblem id="beautified" />}
        {!!shown.built?.cardsUnder && (
          <>
            <Emblem id="cards" />
            {shown.built.cardsUnder}
          </>
        )}
      </span>
      {shown.ribbon && <span class="ribbon">{shown.ribbon}</span>}
      <span class="name" style={{ "--letters": longestWord(card.name) }}>
        {card.name}
      </span>
      <span class="rules">{card.text || <i>{card.typeName}</i>}</span>
    </span>
  );
}

interface Props extends Shown {
  /** The buttons to show with its rules. They make the card glow. */
  moves?: ComponentChildren;
  /** What a click does in place of showing the rules. */
  onClick?: () => void;
  pressed?: boolean;
}

export function Card({ onClick, pressed, ...shown }: Props) {
  const card = useCard(shown);
  return (
    <button
      type="button"
      class={shown.moves ? "card offered" : "card"}
      aria-label={[card.name, ...card.traits, ...(shown.notes ?? [])].join(", ")}
      aria-pressed={pressed}
      title={[card.name, card.text].filter(Boolean).join("\n")}
      onClick={
        onClick ??
        (() => {
          inspected.value = shown;
        })
      }
    >
      <Face {...shown} />
    </button>
  );
}

/** Pairs each card with a key that lasts while others come and go, though ids repeat. */
export const keyed = (ids: string[]) =>
  ids.map(
    (id, index) =>
      [`${id} ${ids.slice(0, index).filter((other) => other === id).length}`, id] as const,
  );

export function Cards({ ids, label }: { ids: string[]; label: string }) {
  return (
    <ul class="cards" aria-label={label}>
      {keyed(ids).map(([key, id]) => (
        <li key={key}>
          <Card id={id} />
        </li>
      ))}
    </ul>
  );
}

import { useState } from "preact/hooks";
import { catalog, EditionContext, editionOf, nameOf } from "../catalog";
import { t } from "../text";
import { Input, named, Select } from "../ui/controls";
import { Cards } from "./Card";
import { CardSheet } from "./CardSheet";

/** Text as a search compares it: without case, accents, full width or the kind of apostrophe. */
const folded = (text: string) =>
  text
    .replace(/[’‘ʼ`´]/g, "'")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase();

export function Gallery() {
  const [id, setId] = useState("");
  const [search, setSearch] = useState("");
  const edition = editionOf(id);
  const words = folded(search).split(/\s+/);
  const found = (cards: { id: string; name: string; text: string; type?: string }[]) =>
    cards
      .filter(({ id, name, text, type = "" }) => {
        const all = folded([id, name, text, nameOf(catalog.value.districtTypes, type)].join(" "));
        return words.every((word) => all.includes(word));
      })
      .map((card) => card.id);
  const groups = [
    { title: t("characters"), ids: found(edition.characters) },
    { title: t("districts"), ids: found(edition.districts) },
  ].filter(({ ids }) => ids.length);
  return (
    <EditionContext value={edition.id}>
      <main class="page gallery">
        <h1>{t("cards")}</h1>
        <search class="fields">
          <Input
            label={t("cards.search")}
            type="search"
            optional
            value={search}
            onChange={setSearch}
          />
          <Select
            label={t("edition")}
            value={edition.id}
            onChange={setId}
            options={named(catalog.value.editions)}
          />
        </search>
        {groups.map(({ title, ids }) => (
          <section key={title} class="stack">
            <h2>{title}</h2>
            <Cards label={title} ids={ids} />
          </section>
        ))}
        {!groups.length && (
          <p class="empty" role="status">
            {t("cards.none")}
          </p>
        )}
      </main>
      <CardSheet />
    </EditionContext>
  );
}

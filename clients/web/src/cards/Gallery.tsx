import { useState } from "preact/hooks";
import { catalog, EditionContext, editionOf } from "../catalog";
import { t } from "../text";
import { Select } from "../ui/controls";
import { Cards } from "./Card";
import { CardSheet } from "./CardSheet";

export function Primer() {
  return (
    <ol class="primer">
      <li>
        <strong>{t("primer.draft")}</strong>
        {t("primer.draft.text")}
      </li>
      <li>
        <strong>{t("primer.turn")}</strong>
        {t("primer.turn.text")}
      </li>
      <li>
        <strong>{t("primer.score")}</strong>
        {t("primer.score.text")}
      </li>
    </ol>
  );
}

export function Gallery() {
  const [id, setId] = useState("");
  const edition = editionOf(id);
  return (
    <main class="page gallery">
      <h1>{t("how_to_play")}</h1>
      <Primer />
      <Select
        label={t("edition")}
        value={edition.id}
        onChange={setId}
        options={catalog.value.editions.map((each) => [each.id, each.name])}
      />
      <EditionContext value={edition.id}>
        <h2>{t("characters")}</h2>
        <Cards label={t("characters")} ids={edition.characters.map((card) => card.id)} />
        <h2>{t("districts")}</h2>
        <Cards label={t("districts")} ids={edition.districts.map((card) => card.id)} />
        <CardSheet />
      </EditionContext>
    </main>
  );
}

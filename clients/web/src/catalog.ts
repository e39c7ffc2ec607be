/** The names and rules of the cards, in the reader's language. */
import { create } from "@bufbuild/protobuf";
import { computed, effect, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { catalogService, reasonOf } from "./api";
import { EditionSchema, GetCatalogResponseSchema } from "./gen/citadels/v1/catalog_pb";
import { shutOut } from "./site";
import { language } from "./text";
import { report } from "./ui/notice";

export const catalog = signal(create(GetCatalogResponseSchema));
export const hasCatalog = computed(() => catalog.value.editions.length > 0);

effect(() => {
  const request = { language: language.value };
  if (shutOut.value) return;
  const abort = new AbortController();
  catalogService.getCatalog(request, abort).then(
    (response) => {
      catalog.value = response;
    },
    (error) => reasonOf(error) === "MEMBERS_ONLY" || report(error),
  );
  return () => abort.abort();
});

export const withId = <T extends { id: string }>(items: T[], id: string | undefined) =>
  items.find((item) => item.id === id);

export const nameOf = (terms: { id: string; name: string }[], id: string) =>
  withId(terms, id)?.name ?? id;

export const editionOf = (id: string | undefined) =>
  withId(catalog.value.editions, id) ?? catalog.value.editions[0] ?? create(EditionSchema);

/** The id of the edition whose cards are shown: costs and rules differ between editions. */
export const EditionContext = createContext("");

export const useEdition = () => editionOf(useContext(EditionContext));

/** What the operator says of the site. */
import { computed, effect, signal } from "@preact/signals";
import { catalogService, token } from "./api";
import type { Site } from "./gen/citadels/v1/catalog_pb";
import { player } from "./player";
import { language } from "./text";
import { report } from "./ui/notice";
import { visible } from "./ui/visible";

export const site = signal<Site | undefined>(undefined);

export const siteName = computed(() => site.value?.name ?? "Citadels");

/** The site is for members, and this browser is known to have no account. */
export const shutOut = computed(
  () => !!site.value?.membersOnly && (!token.value || player.value?.username === ""),
);

// It is read again whenever the page is shown, since the notice may have changed.
effect(() => {
  const request = { language: language.value };
  if (!visible.value && site.peek()) return;
  const abort = new AbortController();
  catalogService.getSite(request, abort).then((response) => {
    site.value = response.site;
  }, report);
  return () => abort.abort();
});

/** The site's name and public address. */
import { signal } from "@preact/signals";
import { ACROSS_PAGES, catalogService } from "./api";
import type { Site } from "./gen/citadels/v1/catalog_pb";
import { report } from "./ui/notice";

export const site = signal<Site | undefined>(undefined);

catalogService.getSite({}, { signal: ACROSS_PAGES }).then((response) => {
  site.value = response.site;
}, report);

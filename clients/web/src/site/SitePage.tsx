import type { PageProps } from "../route";
import { site } from "../site";
import { t } from "../text";
import { Prose, SiteLinks, titleOf } from "./face";

export function SitePage({ id }: PageProps) {
  const page = site.value?.pages.find((one) => encodeURIComponent(one.id) === id);
  return (
    <main class="page narrow">
      <h1>{page ? titleOf(page) : t(site.value ? "site.missing" : "loading")}</h1>
      {page && (
        <article class="panel">
          <Prose of={page} />
        </article>
      )}
      <SiteLinks />
    </main>
  );
}

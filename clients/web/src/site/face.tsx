/** The operator's words around the other pages. */
import { X } from "lucide-preact";
import type { SitePage } from "../gen/citadels/v1/catalog_pb";
import { link } from "../route";
import { site } from "../site";
import { stored } from "../stored";
import { t, textFor } from "../text";
import { IconButton } from "../ui/controls";
import "./site.css";

const dismissed = stored("dismissed_notice");

export const titleOf = ({ id, title }: SitePage) => title || textFor(`site.page.${id}`) || id;

/** The server has made this HTML from Markdown, with no script, style or picture. */
export const Prose = ({ of }: { of: SitePage }) => (
  <div class="prose" dir="auto" dangerouslySetInnerHTML={{ __html: of.html }} />
);

/** Shown until it is dismissed, and again once its text changes. */
export function SiteNotice() {
  const notice = site.value?.notice;
  if (!notice || notice.markdown === dismissed.value) return null;
  const dismiss = () => {
    dismissed.value = notice.markdown;
  };
  return (
    <aside class="site-notice" aria-label={t("site.notice")}>
      <Prose of={notice} />
      <IconButton icon={X} label={t("dismiss")} onClick={dismiss} />
    </aside>
  );
}

export const SiteLinks = () => (
  <nav class="site-links" aria-label={t("site.pages")}>
    {site.value?.pages.map((page) => (
      <a key={page.id} href={link(`site/${encodeURIComponent(page.id)}`)}>
        {titleOf(page)}
      </a>
    ))}
  </nav>
);

export function ContactLink() {
  const contact = site.value?.pages.find(({ id }) => id === "contact");
  return contact ? <a href={link("site/contact")}>{titleOf(contact)}</a> : null;
}

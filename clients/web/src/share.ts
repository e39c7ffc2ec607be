/** Links for other people and other devices. */
import { link, type PageProps, type Query, route } from "./route";
import { site } from "./site";

const THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** The site's address as others can open it, with a slash at the end. */
export function publicAddress(): string {
  const { url, urlIsGuessed } = site.value ?? {};
  const better = url && (!urlIsGuessed || THIS_MACHINE.test(location.hostname));
  return better ? `${url}/` : new URL(".", location.href).href;
}

/**
 * Every link that is shared. The server gives it a preview, and sends a visitor on to its page.
 * `invite` is the code of what is private, and otherwise empty. With `at`, it leads to a replay.
 */
export const shareLink = (
  page: "game" | "tournament",
  id: string,
  query: Query & { invite: string },
) => publicAddress() + link(`${page}/${id}`, query).slice("#/".length);

/** The page that a link leads to, shared or from an address bar, wherever it stands in a text. */
export function linkedPage(text: string): (PageProps & { page: string }) | undefined {
  const [path] = /\/(?:game|replay|tournament)\/\w+(?:\?[\w=&%-]*)?/.exec(text) ?? [];
  const found = path ? route(path) : undefined;
  return found?.page === "game" && found.query.has("at") ? { ...found, page: "replay" } : found;
}

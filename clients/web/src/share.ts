/** Links for other people and other devices. */
import { link, type Query } from "./route";
import { site } from "./site";

const THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** The site's address as others can open it, with a slash at the end. */
export function publicAddress(): string {
  const { url, urlIsGuessed } = site.value ?? {};
  const better = url && (!urlIsGuessed || THIS_MACHINE.test(location.hostname));
  return better ? `${url}/` : new URL(".", location.href).href;
}

/** Every link that is shared. `invite` is the code of what is private, and otherwise empty. */
export const shareLink = (
  page: "game" | "replay" | "tournament",
  id: string,
  query: Query & { invite: string },
) => publicAddress() + link(`${page}/${id}`, query);

/** The page's address, which is all in its hash. */
import { signal } from "@preact/signals";

/** Counts the links followed. A page may rewrite its own address without it being one. */
export const visits = signal(0);
addEventListener("hashchange", () => {
  visits.value++;
  scrollTo(0, 0);
});

/** What `#/page/id?query` gives to its page. */
export interface PageProps {
  id: string;
  query: URLSearchParams;
  /** For the pages of a game: what names it in a call. */
  address: { gameId: string; inviteCode: string };
}

export function route(hash = location.hash): PageProps & { page: string } {
  const [path = "", search] = hash.split("?");
  const [, page = "", id = ""] = path.split("/");
  const query = new URLSearchParams(search);
  return { page, id, query, address: { gameId: id, inviteCode: query.get("invite") ?? "" } };
}

type Query = Record<string, string | number | undefined>;

export function link(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return `#/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const gameLink = (id: string, invite?: string) => link(`game/${id}`, { invite });

export const tournamentLink = (id: string, invite?: string) => link(`tournament/${id}`, { invite });

export const absolute = (target: string) => new URL(target, location.href).href;

/** Goes to the table that a call has just made or joined. */
export function openTable(response: { game?: { id: string }; inviteCode: string }) {
  location.hash = gameLink(response.game?.id ?? "", response.inviteCode);
}

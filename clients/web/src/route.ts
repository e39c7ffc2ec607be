/** The page's address, which is all in its hash. */
import { computed, signal } from "@preact/signals";

/** Counts the links followed. A page may rewrite its own address without it being one. */
export const visits = signal(0);
/** The address to go on from after signing in: the last one that was not the player's own page. */
let elsewhere = "#/";
addEventListener("hashchange", ({ oldURL }) => {
  const { hash } = new URL(oldURL || location.href);
  if (route(hash).page !== "player") elsewhere = hash || "#/";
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

/** The page on show. */
export const here = computed(() => {
  visits.value;
  return route();
});

export function goBackAfterSignIn() {
  if (route().page === "player") location.hash = elsewhere;
}

export type Query = Record<string, string | number | undefined>;

export function link(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return `#/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const gameLink = (id: string, invite?: string) => link(`game/${id}`, { invite });

export const tournamentLink = (id: string, invite?: string) => link(`tournament/${id}`, { invite });

/** Goes to the table that a call has just made or joined. */
export function openTable(response: { game?: { id: string }; inviteCode: string }) {
  location.hash = gameLink(response.game?.id ?? "", response.inviteCode);
}

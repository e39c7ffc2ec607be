/** `#/admin` has the reports, the games and the record, and `#/admin/PLAYER` those of one player. */

import { useState } from "preact/hooks";
import { adminService } from "../api";
import type { Act, SearchResponse } from "../gen/citadels/v1/admin_pb";
import type { Game } from "../gen/citadels/v1/table_pb";
import { Queue } from "../reports/Queue";
import { link, type PageProps } from "../route";
import { site } from "../site";
import { Invitations } from "../site/Invitations";
import { t } from "../text";
import { Input, Section } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { Paged } from "../ui/Paged";
import { ActRow } from "./ActRow";
import { Decisions } from "./Decisions";
import { PlayerLink } from "./moderating";
import { OverseenGame } from "./OverseenGame";
import "./admin.css";

const REFRESH = 5_000; // a void shows once ratings have followed it

export function AdminPage({ id }: PageProps) {
  const [typed, setTyped] = useState("");
  const [reason, setReason] = useState("");
  const [found, setFound] = useState<SearchResponse>();
  const [acts, setActs] = useState(0);
  function done() {
    setReason("");
    setActs((count) => count + 1);
  }
  async function find() {
    const result = await adminService.search({ text: typed });
    const [only, ...more] = result.players;
    if (only && !more.length && !result.game) location.hash = link(`admin/${only.id}`);
    setFound(result);
  }
  const acting = { reason, done, acts };
  const paging = (pageToken: string) => ({ player: id, pageSize: 10, pageToken });
  return (
    <main class="page narrow admin">
      <h1>{t("admin")}</h1>
      <section class="panel stack">
        <InlineForm action={find} submit={t("admin.find")}>
          <Input label={t("dossier.search")} value={typed} onChange={setTyped} />
        </InlineForm>
        {found?.game ? (
          <OverseenGame game={found.game} acting={acting} />
        ) : (
          found?.players.map((one) => (
            <p key={one.id}>
              <PlayerLink {...one} /> <small>{one.username}</small>
            </p>
          ))
        )}
        {found && !found.game && !found.players.length && <p class="empty">{t("none")}</p>}
        <Input optional label={t("admin.reason")} value={reason} onChange={setReason} />
      </section>
      {id && <Decisions id={id} acting={acting} />}
      <Queue player={id} acting={acting} />
      {!id && site.value?.membersOnly && <Invitations acting={acting} />}
      <Section title={t("admin.games")}>
        <Paged
          version={acts}
          every={REFRESH}
          read={(token, signal) =>
            adminService
              .listAllGames(paging(token), { signal })
              .then((page) => [page.games, page.nextPageToken])
          }
        >
          {(games: Game[]) =>
            games.map((game) => <OverseenGame key={game.id} game={game} acting={acting} />)
          }
        </Paged>
      </Section>
      <Section title={t("admin.record")}>
        <Paged
          version={acts}
          read={(token, signal) =>
            adminService
              .listActs(paging(token), { signal })
              .then((page) => [page.acts, page.nextPageToken])
          }
        >
          {(record: Act[]) => record.map((one) => <ActRow act={one} />)}
        </Paged>
      </Section>
    </main>
  );
}

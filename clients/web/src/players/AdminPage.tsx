/** `#/admin` has the reports, the games and the record, and `#/admin/PLAYER` those of one player. */

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import { adminService } from "../api";
import {
  type Act,
  ActKind,
  type InspectPlayerResponse,
  type SearchResponse,
} from "../gen/citadels/v1/admin_pb";
import type { ChatMessage } from "../gen/citadels/v1/chat_pb";
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { GameRow } from "../lobby/GameList";
import { VoidGame, VoidPlayer } from "../ratings/Voids";
import { Dossier } from "../reports/Dossier";
import { Queue } from "../reports/Queue";
import { gameLink, link, type PageProps } from "../route";
import { site } from "../site";
import { Invitations } from "../site/Invitations";
import { ago, t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Input, Section, Select, times } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { report, useAction } from "../ui/notice";
import { Paged } from "../ui/Paged";
import { Marks } from "./marks";
import { type Acting, PlayerLink } from "./moderating";
import "./admin.css";

const REFRESH = 5_000; // a void shows once ratings have followed it

const LENGTHS = [3600, 86_400, 7 * 86_400, 30 * 86_400];

const KINDS = {
  [ActKind.ABORT]: "admin.abort",
  [ActKind.IMPOSE_NAME]: "admin.rename",
  [ActKind.FREE_NAME]: "admin.free_name",
  [ActKind.MUTE]: "admin.mute",
  [ActKind.UNMUTE]: "admin.unmute",
  [ActKind.BAN]: "admin.ban",
  [ActKind.UNBAN]: "admin.unban",
  [ActKind.APPOINT]: "admin.appoint",
  [ActKind.DISMISS]: "admin.dismiss",
  [ActKind.RESET_PASSWORD]: "admin.reset_password",
  [ActKind.DELETE_MESSAGE]: "admin.delete_message",
  [ActKind.VOID_GAME]: "admin.void_game",
  [ActKind.RESTORE_GAME]: "admin.restore_game",
  [ActKind.VOID_PLAYER]: "admin.void_player",
  [ActKind.RESTORE_PLAYER]: "admin.restore_player",
  [ActKind.UNNAME_TOURNAMENT]: "admin.unname_tournament",
  [ActKind.UPHOLD_REPORT]: "report.was_upheld",
  [ActKind.DISMISS_REPORT]: "report.was_dismissed",
  [ActKind.LOOK]: "report.look",
  [ActKind.WARN]: "standing.warn",
  [ActKind.INVITE]: "site.invite",
  [ActKind.REVOKE_INVITATION]: "site.revoked",
  [ActKind.UNSPECIFIED]: "admin.other",
} as const;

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

function Decisions({ id, acting }: { id: string; acting: Acting }) {
  const [found, setFound] = useState<Player>();
  const [dossier, setDossier] = useState<InspectPlayerResponse>();
  const [name, setName] = useState("");
  const [warning, setWarning] = useState("");
  const [seconds, setSeconds] = useState(0);
  const act = useAction();
  useEffect(() => {
    adminService.inspectPlayer({ player: id }).then((reply) => {
      setFound(reply.player);
      setDossier(reply);
    }, report);
  }, [id]);
  if (!found) return null;
  const about = { player: id, reason: acting.reason };
  const decide = (call: () => Promise<{ player?: Player }>) => async () => {
    setFound((await call()).player);
    acting.done();
  };
  const choice = (label: string, call: () => Promise<{ player?: Player }>) => (
    <button type="button" class="button" onClick={act(decide(call))}>
      {label}
    </button>
  );
  const sanction = { ...about, duration: seconds ? { seconds: BigInt(seconds) } : undefined };
  const warn = decide(() => adminService.warnPlayer({ player: id, text: warning }));
  const ban = () => adminService.setBanned({ ...sanction, banned: !found.banned });
  return (
    <Section title={found.name}>
      <small>{[found.username, id].filter(Boolean).join(" · ")}</small>
      <Marks of={found} />
      <InlineForm
        action={decide(() => adminService.imposeName({ ...about, name }))}
        submit={t("admin.rename")}
      >
        <Input label={t("admin.name")} value={name} onChange={setName} />
      </InlineForm>
      <InlineForm action={() => warn().then(() => setWarning(""))} submit={t("standing.warn")}>
        <Input label={t("standing.warning")} value={warning} onChange={setWarning} />
      </InlineForm>
      {found.warning && <small>{t("standing.unread", { text: found.warning })}</small>}
      <Select
        label={t("standing.length")}
        value={seconds}
        onChange={setSeconds}
        options={[[0, t("standing.for_good")], ...times(LENGTHS)]}
      />
      <div class="buttons">
        {found.nameLocked && choice(t("admin.free_name"), () => adminService.freeName(about))}
        {choice(t(found.muted ? "admin.unmute" : "admin.mute"), () =>
          adminService.setMuted({ ...sanction, muted: !found.muted }),
        )}
        {found.banned ? (
          choice(t("admin.unban"), ban)
        ) : (
          <Confirm
            label={t("admin.ban")}
            warning={t("admin.ban.warning", { name: found.name })}
            action={decide(ban)}
          />
        )}
        <VoidPlayer id={id} acting={acting} />
      </div>
      {dossier && <Dossier of={dossier} />}
    </Section>
  );
}

function OverseenGame({ game, acting }: { game: Game; acting: Acting }) {
  const [chat, setChat] = useState<ChatMessage[]>();
  const act = useAction();
  const { reason, done } = acting;
  const readChat = async () =>
    setChat((await adminService.inspectChat({ gameId: game.id })).messages);
  return (
    <article class="stack">
      <ul class="games">
        <li>
          <GameRow game={game} />
        </li>
      </ul>
      <div class="buttons">
        {game.seats.map(
          ({ playerId, label }) =>
            playerId && <PlayerLink key={playerId} id={playerId} name={label} />,
        )}
        <button type="button" class="button quiet" onClick={act(readChat)}>
          {t("admin.chat")}
        </button>
        {game.state !== GameState.ENDED && (
          <Confirm
            label={t("admin.abort")}
            warning={t("admin.abort.warning")}
            action={() => adminService.abortGame({ gameId: game.id, reason }).then(done)}
          />
        )}
        <VoidGame game={game} acting={acting} />
      </div>
      {chat?.length === 0 && <p class="empty">{t("none")}</p>}
      {chat?.map(({ id, playerId, name, text }) => (
        <div key={id} class="said">
          <p>
            <PlayerLink id={playerId} name={name} /> <bdi>{text}</bdi>
          </p>
          <Confirm
            label={t("admin.delete_message")}
            warning={text}
            action={() =>
              adminService.deleteMessage({ messageId: id, reason }).then(readChat).then(done)
            }
          />
        </div>
      ))}
    </article>
  );
}

function ActRow({ act }: { act: Act }) {
  const author = act.authorId ? act.authorName || t("tournament.erased") : t("admin.operator");
  const notes = [author, act.time && ago(timestampDate(act.time)), act.detail, act.reason];
  return (
    <p>
      <strong>{t(KINDS[act.kind] ?? "admin.other")}</strong>{" "}
      {act.playerId ? (
        <PlayerLink id={act.playerId} name={act.playerName} />
      ) : (
        act.gameId && <a href={gameLink(act.gameId)}>{t("table")}</a>
      )}
      <br />
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </p>
  );
}

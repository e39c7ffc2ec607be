import { timestampDate } from "@bufbuild/protobuf/wkt";
import { tournamentService } from "../api";
import { editionOf, nameOf } from "../catalog";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { ensurePlayer, player } from "../player";
import { NameField } from "../players/NameField";
import { absolute, link, type PageProps } from "../route";
import { duration, language, t } from "../text";
import { Confirm } from "../ui/Confirm";
import { CopyField } from "../ui/controls";
import { explain, useAction } from "../ui/notice";
import { Problem } from "../ui/Problem";
import { MyTable } from "./MyTable";
import { Rounds } from "./Rounds";
import { Standings } from "./Standings";
import { stateOf, titleOf, tournamentLink, usePolled } from "./service";
import "./tournaments.css";

const REFRESH = 3_000;

function traitsOf({ setup, timeLimit, ...tournament }: Tournament): string[] {
  const edition = editionOf(setup?.edition);
  return [
    t("tournament.trait_rounds", { count: tournament.plannedRounds }),
    t("tournament.trait_seats", { count: setup?.seats ?? 0 }),
    edition.name,
    setup?.random ? t("new.random") : nameOf(edition.presets, setup?.preset ?? ""),
    t("trait.clock", { time: duration(Number(timeLimit?.seconds)) }),
    tournament.rated ? t("trait.rated") : "",
    tournament.private ? t("tournament.trait_private") : "",
  ].filter(Boolean);
}

/** What the viewer is waiting for, if anything. */
function waitOf(tournament: Tournament, entered: boolean): string {
  if (tournament.nextRoundTime) {
    const style = { dateStyle: "medium", timeStyle: "short" } as const;
    const time = timestampDate(tournament.nextRoundTime).toLocaleString(language.value, style);
    return t("tournament.next_round", { time });
  }
  return entered && !tournament.finished ? t("tournament.stay") : "";
}

function Actions({ tournament, refresh }: { tournament: Tournament; refresh: () => void }) {
  const act = useAction();
  const request = { tournamentId: tournament.id };
  const me = player.value?.id;
  const own = tournament.standings.find((row) => row.playerId === me);
  const entered = !!own && !own.withdrawn;
  const organising = tournament.organiserId === me;
  const joinable = tournament.currentRound < tournament.plannedRounds;
  const wait = waitOf(tournament, entered);
  async function join() {
    await ensurePlayer();
    await tournamentService.joinTournament({ ...request, inviteCode: tournament.inviteCode });
    refresh();
  }
  return (
    <>
      {!entered && joinable && (
        <form class="inline" onSubmit={act(join)}>
          <NameField />
          <button type="submit" class="button primary">
            {t("tournament.join")}
          </button>
        </form>
      )}
      {wait && <p class="hint">{wait}</p>}
      <div class="buttons">
        <MyTable key={me} tournamentId={tournament.id} />
        {organising && !tournament.currentRound && (
          <button
            type="button"
            class="button primary"
            onClick={act(() => tournamentService.startTournament(request).then(refresh))}
          >
            {t("tournament.start")}
          </button>
        )}
        {entered && (
          <Confirm
            label={t("tournament.leave")}
            warning={t("tournament.leave.warning")}
            action={() => tournamentService.leaveTournament(request).then(refresh)}
          />
        )}
        {organising && (
          <Confirm
            label={t("tournament.cancel")}
            warning={t("tournament.cancel.warning")}
            action={() => tournamentService.cancelTournament(request).then(refresh)}
          />
        )}
      </div>
    </>
  );
}

export function TournamentPage({ id, address: { inviteCode } }: PageProps) {
  const { value, error, refresh } = usePolled(
    (signal) => tournamentService.getTournament({ tournamentId: id, inviteCode }, { signal }),
    REFRESH,
  );
  const tournament = value?.tournament;
  const toList = <a href={link("tournaments")}>{t("tournament.all")}</a>;
  if (error)
    return (
      <main class="page narrow">
        <section class="panel stack">
          <h1>{t("tournament.unavailable")}</h1>
          <p>{explain(error)}</p>
          {toList}
        </section>
      </main>
    );
  if (!tournament) return <Problem error={undefined} />;
  return (
    <main class="page narrow tournament">
      <section class="panel stack">
        <h1>{titleOf(tournament)}</h1>
        <p role="status">
          <strong>{stateOf(tournament)}</strong>
          {tournament.organiserName &&
            ` · ${t("tournament.organiser", { name: tournament.organiserName })}`}
        </p>
        <ul class="tags">
          {traitsOf(tournament).map((trait) => (
            <li key={trait}>{trait}</li>
          ))}
        </ul>
        {!tournament.finished && <Actions tournament={tournament} refresh={refresh} />}
        <CopyField
          label={t("tournament.link")}
          value={absolute(tournamentLink(tournament.id, tournament.inviteCode))}
        />
      </section>
      <Standings tournament={tournament} refresh={refresh} />
      <Rounds tournament={tournament} />
      {toList}
    </main>
  );
}

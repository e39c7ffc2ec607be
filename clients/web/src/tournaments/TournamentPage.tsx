import { timestampDate } from "@bufbuild/protobuf/wkt";
import { tournamentService } from "../api";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { ensurePlayer, player } from "../player";
import { NameField } from "../players/NameField";
import { type PageProps, tournamentLink } from "../route";
import { shareLink } from "../share";
import { language, t } from "../text";
import { useAddress } from "../ui/address";
import { Confirm } from "../ui/Confirm";
import { CopyField, Tags } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { useAction } from "../ui/notice";
import { Problem } from "../ui/Problem";
import { usePolled } from "../ui/polled";
import { MyTable } from "./MyTable";
import { Rounds } from "./Rounds";
import { Standings } from "./Standings";
import { stateOf, titleOf, traitsOf } from "./summary";
import "./tournaments.css";

const REFRESH = 3_000;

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
        <InlineForm action={join} submit={t("tournament.join")} primary>
          <NameField />
        </InlineForm>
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
  useAddress(tournament?.inviteCode ? tournamentLink(id, tournament.inviteCode) : undefined);
  if (!tournament) return <Problem error={error} title={t("tournament.unavailable")} />;
  return (
    <main class="page narrow tournament">
      <h1>{titleOf(tournament)}</h1>
      <section class="panel stack">
        <p role="status">
          <strong>{stateOf(tournament)}</strong>
          {tournament.organiserName &&
            ` · ${t("tournament.organiser", { name: tournament.organiserName })}`}
        </p>
        <Tags of={traitsOf(tournament)} />
        {!tournament.finished && <Actions tournament={tournament} refresh={refresh} />}
        <CopyField
          label={t("tournament.link")}
          value={shareLink("tournament", tournament.id, { invite: tournament.inviteCode })}
        />
      </section>
      <Standings tournament={tournament} refresh={refresh} />
      <Rounds tournament={tournament} />
    </main>
  );
}

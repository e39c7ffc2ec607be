import { adminService, tournamentService } from "../api";
import { myGames } from "../feed/playerStream";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { ensurePlayer, player } from "../player";
import { NameField } from "../players/NameField";
import { type PageProps, tournamentLink } from "../route";
import { shareLink } from "../share";
import { t } from "../text";
import { useAddress } from "../ui/address";
import { Confirm } from "../ui/Confirm";
import { CopyField, Tags } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { useAction } from "../ui/notice";
import { Problem } from "../ui/Problem";
import { MyTable } from "./MyTable";
import { useKeptScroll } from "./place";
import { Rounds } from "./Rounds";
import { Standings } from "./Standings";
import { nextOf, stateOf, titleOf, traitsOf } from "./summary";
import { useTournament } from "./useTournament";
import "./tournaments.css";

interface Props {
  tournament: Tournament;
  refresh: () => void;
}

const isEntered = ({ standings }: Tournament) =>
  standings.some((row) => row.playerId === player.value?.id && !row.withdrawn);

function Entering({ tournament, refresh }: Props) {
  const { id, inviteCode, currentRound, plannedRounds } = tournament;
  async function join() {
    await ensurePlayer();
    await tournamentService.joinTournament({ tournamentId: id, inviteCode });
    refresh();
  }
  if (currentRound >= plannedRounds) return null;
  if (isEntered(tournament)) return <p class="hint">{t("tournament.stay")}</p>;
  return (
    <InlineForm action={join} submit={t("tournament.join")} primary>
      <NameField />
    </InlineForm>
  );
}

function Withdraw({ tournament: { id, rated }, refresh }: Props) {
  const playing = myGames.value?.some(({ game }) => game?.tournamentId === id);
  const cost = playing && t(rated ? "tournament.leave.rated" : "tournament.leave.playing");
  return (
    <Confirm
      label={t("tournament.leave")}
      warning={[t("tournament.leave.warning"), cost].filter(Boolean).join(" ")}
      action={() => tournamentService.leaveTournament({ tournamentId: id }).then(refresh)}
    />
  );
}

function Organising({ tournament, refresh }: Props) {
  const act = useAction();
  const request = { tournamentId: tournament.id };
  const start = () => tournamentService.startTournament(request).then(refresh);
  return (
    <>
      {!tournament.currentRound &&
        (tournament.startTime ? (
          <Confirm
            label={t("tournament.start_now")}
            warning={t("tournament.start_now.warning")}
            action={start}
          />
        ) : (
          <button type="button" class="button primary" onClick={act(start)}>
            {t("tournament.start")}
          </button>
        ))}
      <Confirm
        label={t("tournament.cancel")}
        warning={t("tournament.cancel.warning")}
        action={() => tournamentService.cancelTournament(request).then(refresh)}
      />
    </>
  );
}

function Actions(props: Props) {
  const { id: tournamentId, name, finished, organiserId, inviteCode } = props.tournament;
  const organising = organiserId === player.value?.id;
  return (
    <div class="buttons">
      <MyTable key={player.value?.id} tournamentId={tournamentId} />
      {!finished && organising && <Organising {...props} />}
      {!finished && isEntered(props.tournament) && <Withdraw {...props} />}
      {organising && inviteCode && (
        <Confirm
          label={t("tournament.new_link")}
          warning={t("tournament.new_link.warning")}
          action={() =>
            tournamentService.changeTournamentCode({ tournamentId, inviteCode }).then(props.refresh)
          }
        />
      )}
      {player.value?.moderator && name && (
        <Confirm
          label={t("admin.unname_tournament")}
          warning={t("admin.unname_tournament.warning")}
          action={() => adminService.removeTournamentName({ tournamentId }).then(props.refresh)}
        />
      )}
    </div>
  );
}

export function TournamentPage({ id, query, address: { inviteCode } }: PageProps) {
  const { value, error, refresh } = useTournament(id, inviteCode);
  const tournament = value?.tournament;
  useAddress(tournament?.inviteCode ? tournamentLink(id, tournament.inviteCode) : undefined);
  useKeptScroll(!!tournament);
  if (!tournament) return <Problem error={error} title={t("tournament.unavailable")} />;
  const next = nextOf(tournament);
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
        {next && <p class="next">{next}</p>}
        {value.removed ? (
          <p class="hint">{t("tournament.removed_you")}</p>
        ) : (
          !tournament.finished && <Entering tournament={tournament} refresh={refresh} />
        )}
        <Actions tournament={tournament} refresh={refresh} />
        <CopyField
          label={t("tournament.link")}
          value={shareLink("tournament", tournament.id, { invite: tournament.inviteCode })}
        />
      </section>
      <Standings tournament={tournament} refresh={refresh} />
      <Rounds tournament={tournament} openAt={query.get("table") ?? ""} />
    </main>
  );
}

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { token, tournamentService } from "../api";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { tournamentLink } from "../route";
import { ago, t } from "../text";
import { Section } from "../ui/controls";
import { Paged } from "../ui/Paged";
import { NewTournament } from "./NewTournament";
import { nextOf, stateOf, titleOf } from "./summary";

const REFRESH = 10_000;

function Row({ tournament }: { tournament: Tournament }) {
  const { createTime, startTime, organiserName, currentRound, finished } = tournament;
  const notes = [
    organiserName,
    startTime && !currentRound && !finished && nextOf({ ...tournament, nextRoundTime: startTime }),
    tournament.private && t("trait.private"),
    createTime && ago(timestampDate(createTime)),
  ];
  return (
    <a href={tournamentLink(tournament.id)}>
      <span>{t("tournament.entrants", { count: tournament.entrants })}</span>
      <span class={currentRound && !finished ? "status live" : "status"}>
        {stateOf(tournament)}
      </span>
      <strong>{titleOf(tournament)}</strong>
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </a>
  );
}

function TournamentList({ title, mine }: { title: string; mine?: boolean }) {
  async function read(pageToken: string, signal: AbortSignal): Promise<[Tournament[], string]> {
    const page = await tournamentService.listTournaments({ mine, pageToken }, { signal });
    return [page.tournaments, page.nextPageToken];
  }
  return (
    <Section title={title}>
      <Paged read={read} every={REFRESH}>
        {(tournaments) => (
          <ul class="games">
            {tournaments.map((tournament) => (
              <li key={tournament.id}>
                <Row tournament={tournament} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Section>
  );
}

export function TournamentsPage() {
  const [creating, setCreating] = useState(false);
  return (
    <main class="page narrow">
      <header>
        <h1>{t("tournaments")}</h1>
        <button type="button" class="button primary" onClick={() => setCreating(true)}>
          <Plus />
          {t("tournament.new")}
        </button>
      </header>
      <p>{t("tournament.about")}</p>
      {token.value && <TournamentList title={t("tournament.mine")} mine />}
      <TournamentList title={t("tournament.public")} />
      {creating && <NewTournament onClose={() => setCreating(false)} />}
    </main>
  );
}

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { token, tournamentService } from "../api";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { ago, t } from "../text";
import { explain } from "../ui/notice";
import { NewTournament } from "./NewTournament";
import { stateOf, titleOf, tournamentLink, usePolled } from "./service";

const REFRESH = 10_000;

function Row({ tournament }: { tournament: Tournament }) {
  const { createTime, organiserName, currentRound, finished } = tournament;
  const notes = [
    organiserName,
    tournament.private && t("tournament.trait_private"),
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
  const [pages, setPages] = useState(1);
  async function read(signal: AbortSignal) {
    const tournaments: Tournament[] = [];
    let pageToken = "";
    for (let number = 0; number < pages && (pageToken || !number); number++) {
      const page = await tournamentService.listTournaments({ mine, pageToken }, { signal });
      tournaments.push(...page.tournaments);
      pageToken = page.nextPageToken;
    }
    return { tournaments, more: !!pageToken };
  }
  const { value, error, refresh } = usePolled(read, REFRESH);
  function showMore() {
    setPages(pages + 1);
    refresh();
  }
  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      {value?.tournaments.length ? (
        <ul class="games">
          {value.tournaments.map((tournament) => (
            <li key={tournament.id}>
              <Row tournament={tournament} />
            </li>
          ))}
        </ul>
      ) : (
        <p class="empty">{error ? explain(error) : t(value ? "tournament.none" : "loading")}</p>
      )}
      {value?.more && (
        <button type="button" class="button quiet" onClick={showMore}>
          {t("lobby.more")}
        </button>
      )}
    </section>
  );
}

export function TournamentsPage() {
  const [creating, setCreating] = useState(false);
  return (
    <main class="page narrow">
      <section class="panel stack">
        <h1>{t("tournaments")}</h1>
        <p>{t("tournament.about")}</p>
        <div class="buttons">
          <button type="button" class="button primary" onClick={() => setCreating(true)}>
            <Plus />
            {t("tournament.new")}
          </button>
        </div>
      </section>
      {token.value && <TournamentList title={t("tournament.mine")} mine />}
      <TournamentList title={t("tournament.public")} />
      {creating && <NewTournament onClose={() => setCreating(false)} />}
    </main>
  );
}

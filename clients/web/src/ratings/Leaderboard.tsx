import { ratingService } from "../api";
import type { LeaderboardEntry } from "../gen/citadels/v1/rating_pb";
import { player } from "../player";
import { Mark } from "../players/marks";
import { link } from "../route";
import { t } from "../text";
import { Paged } from "../ui/Paged";
import { share, whole } from "./figures";
import { profileLink, profileName } from "./ProfileLink";

async function read(pageToken: string, signal: AbortSignal): Promise<[LeaderboardEntry[], string]> {
  const { entries, nextPageToken } = await ratingService.getLeaderboard({ pageToken }, { signal });
  return [entries, nextPageToken];
}

export function Leaderboard() {
  return (
    <main class="page narrow">
      <header>
        <h1>{t("ratings.leaderboard")}</h1>
        {player.value && (
          <a class="button" href={link("profile")}>
            {t("ratings.mine")}
          </a>
        )}
      </header>
      <section class="panel stack">
        <Paged read={read} empty={t("ratings.nobody")}>
          {(entries) => <Ranks entries={entries} />}
        </Paged>
      </section>
      <p class="hint">{t("ratings.how")}</p>
    </main>
  );
}

function Ranks({ entries }: { entries: LeaderboardEntry[] }) {
  return (
    <table class="figures ranks">
      <thead>
        <tr>
          <th scope="col">{t("ratings.name")}</th>
          <th scope="col">{t("ratings.rating")}</th>
          <th scope="col">{t("ratings.games")}</th>
          <th scope="col">{t("ratings.wins")}</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(
          ({ rank, profile }) =>
            profile && (
              <tr key={rank} aria-current={profile.playerId === player.value?.id}>
                <th scope="row">
                  <span>
                    <span class="place">{rank}</span>
                    <a href={profileLink(profile)}>{profileName(profile)}</a>
                    <Mark of={profile} />
                  </span>
                </th>
                <td>
                  <b>{whole(profile.rating)}</b>{" "}
                  {!profile.bot && <small class="deviation">±{whole(profile.deviation)}</small>}
                </td>
                <td>{profile.games}</td>
                <td>{share(profile.wins, profile.games)}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}

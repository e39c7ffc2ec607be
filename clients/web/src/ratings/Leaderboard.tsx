import { useEffect, useState } from "preact/hooks";
import { ratingService } from "../api";
import type { LeaderboardEntry } from "../gen/citadels/v1/rating_pb";
import { player } from "../player";
import { link } from "../route";
import { t } from "../text";
import { explain, useAction } from "../ui/notice";
import { share, whole } from "./figures";
import { Mark, profileLink, profileName } from "./ProfileLink";

export function Leaderboard() {
  const [shown, setShown] = useState<{ entries: LeaderboardEntry[]; nextPageToken: string }>();
  const [error, setError] = useState<unknown>();
  const act = useAction();
  async function more() {
    const page = await ratingService.getLeaderboard({ pageToken: shown?.nextPageToken });
    setShown({ ...page, entries: [...(shown?.entries ?? []), ...page.entries] });
  }
  useEffect(() => void more().catch(setError), []);
  return (
    <main class="page narrow">
      <h1>{t("ratings.leaderboard")}</h1>
      <section class="panel stack">
        {shown?.entries.length ? (
          <Ranks entries={shown.entries} />
        ) : (
          <p class="empty" role="status">
            {shown ? t("ratings.nobody") : error ? explain(error) : t("loading")}
          </p>
        )}
        {shown?.nextPageToken && (
          <button type="button" class="button quiet" onClick={act(more)}>
            {t("lobby.more")}
          </button>
        )}
      </section>
      <p class="hint">{t("ratings.how")}</p>
      {player.value && <a href={link("profile")}>{t("ratings.mine")}</a>}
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
                    <Mark profile={profile} />
                  </span>
                </th>
                <td>
                  <b>{whole(profile.rating)}</b>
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

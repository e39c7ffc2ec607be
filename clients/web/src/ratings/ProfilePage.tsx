import { useEffect, useState } from "preact/hooks";
import { ratingService, reasonOf } from "../api";
import { Portrait } from "../art/Art";
import { catalog, nameOf } from "../catalog";
import type { CharacterRecord, Profile } from "../gen/citadels/v1/rating_pb";
import { GameList } from "../lobby/GameList";
import { Mark } from "../players/marks";
import type { PageProps } from "../route";
import { t } from "../text";
import { Problem } from "../ui/Problem";
import { share, whole } from "./figures";
import { HistoryChart } from "./HistoryChart";
import { profileLink, profileName } from "./ProfileLink";

export function ProfilePage({ id, query }: PageProps) {
  const [profile, setProfile] = useState<Profile>();
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    const bot = query.get("bot");
    const whose = { case: bot ? "bot" : "playerId", value: bot || id } as const;
    ratingService.getProfile({ whose }).then(({ profile }) => {
      setProfile(profile);
      // One's own profile gets the address that others can open.
      if (profile) history.replaceState(null, "", profileLink(profile));
    }, setError);
  }, []);
  if (!profile)
    return (
      <Problem
        error={error}
        title={t("ratings.missing")}
        reason={reasonOf(error) === "BAD_REQUEST" ? t("ratings.no_player") : undefined}
      />
    );
  return (
    <main class="page narrow profile">
      <Sections profile={profile} />
    </main>
  );
}

function Sections({ profile }: { profile: Profile }) {
  const { games, wins, playerId } = profile;
  return (
    <>
      <header>
        <h1>{profileName(profile)}</h1>
        <Mark of={profile} />
      </header>
      <section class="panel stack">
        {games ? (
          <dl class="totals">
            <div>
              <dt>{t("ratings.rating")}</dt>
              <dd>
                {whole(profile.rating)} <small>± {whole(profile.deviation)}</small>
              </dd>
            </div>
            <div>
              <dt>{t("ratings.rated_games")}</dt>
              <dd>{games}</dd>
            </div>
            <div>
              <dt>{t("ratings.wins")}</dt>
              <dd>
                {wins} <small>{share(wins, games)}</small>
              </dd>
            </div>
          </dl>
        ) : (
          <p class="empty">{t("ratings.no_games")}</p>
        )}
        {games > 0 && profile.provisional && <p class="hint">{t("ratings.provisional")}</p>}
        <HistoryChart history={profile.history} />
      </section>
      {games > 0 && <Characters records={profile.characters} />}
      {playerId && <GameList title={t("ratings.public_games")} playerId={playerId} />}
    </>
  );
}

function Characters({ records }: { records: CharacterRecord[] }) {
  const characters = catalog.value.editions.flatMap((edition) => edition.characters);
  return (
    <section class="panel stack">
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">{t("characters")}</th>
            <th scope="col">{t("ratings.picks")}</th>
            <th scope="col">{t("ratings.games")}</th>
            <th scope="col">{t("ratings.wins")}</th>
          </tr>
        </thead>
        <tbody>
          {records.map(({ character, picks, games, wins }) => (
            <tr key={character}>
              <th scope="row">
                <span>
                  <span class="medallion">
                    <Portrait id={character} close />
                  </span>
                  {nameOf(characters, character)}
                </span>
              </th>
              <td>{picks}</td>
              <td>{games}</td>
              <td>{share(wins, games)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{t("ratings.characters")}</p>
    </section>
  );
}

import { useEffect, useState } from "preact/hooks";
import { ratingService, reasonOf } from "../api";
import { Portrait } from "../art/Art";
import { catalog, nameOf } from "../catalog";
import type { CharacterRecord, Profile, SeatsRecord } from "../gen/citadels/v1/rating_pb";
import { GameList } from "../lobby/GameList";
import { BlockButton } from "../players/blocking";
import { Mark } from "../players/marks";
import { ReportButton } from "../reports/ReportButton";
import type { PageProps } from "../route";
import { botName } from "../table/seats";
import { t } from "../text";
import { Section } from "../ui/controls";
import { Problem } from "../ui/Problem";
import { share, whole } from "./figures";
import { HistoryChart } from "./HistoryChart";
import { Opponents } from "./Opponents";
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
      {profile.playerId && (
        <div class="buttons">
          <BlockButton playerId={profile.playerId} name={profile.name} />
          <ReportButton playerId={profile.playerId} name={profile.name} />
        </div>
      )}
    </main>
  );
}

function Sections({ profile }: { profile: Profile }) {
  const { games, wins, playerId, bot, finishedGames } = profile;
  return (
    <>
      <header>
        <h1>{profileName(profile)}</h1>
        <Mark of={profile} />
      </header>
      <section class="panel stack">
        {games || bot ? (
          <dl class="totals">
            <div>
              <dt>{t("ratings.rating")}</dt>
              <dd>
                {whole(profile.rating)}{" "}
                <small>{bot ? t("ratings.fixed") : `± ${whole(profile.deviation)}`}</small>
              </dd>
            </div>
            <div>
              <dt>{t("ratings.rated_games")}</dt>
              <dd>{games}</dd>
            </div>
            <div>
              <dt>{t("ratings.wins")}</dt>
              <dd>
                {wins} <small>({share(wins, games)})</small>
              </dd>
            </div>
          </dl>
        ) : (
          <p class="empty">{t("ratings.no_games")}</p>
        )}
        {bot && finishedGames > 0 && <p class="hint">{t("ratings.bot_seats")}</p>}
        {games > 0 && <Lacks profile={profile} />}
        <HistoryChart history={profile.history} />
      </section>
      {finishedGames > 0 && <BySeats profile={profile} />}
      {profile.opponents.length > 0 && <Opponents profile={profile} />}
      {profile.characters.length > 0 && <Characters records={profile.characters} />}
      <GameList title={t("ratings.public_games")} playerId={playerId} bot={bot} />
    </>
  );
}

/** What keeps a rating off the leaderboard, or below the strongest bot's. */
function Lacks({ profile }: { profile: Profile }) {
  const { gamesToRank, opponentsToRank, leadToPass } = profile;
  const needs = [
    gamesToRank > 0 && t("ratings.needs.games", { count: gamesToRank }),
    opponentsToRank > 0 && t("ratings.needs.opponents", { count: opponentsToRank }),
    profile.needsAccount && t("ratings.needs.account"),
    profile.inactive && t("ratings.needs.recent"),
  ].filter(Boolean);
  return (
    <>
      {needs.length > 0 && (
        <div class="hint lacks">
          <p>{t("ratings.needs")}</p>
          <ul>
            {needs.map((need) => (
              <li key={need}>{need}</li>
            ))}
          </ul>
        </div>
      )}
      {leadToPass > 0 && (
        <p class="hint">{t("ratings.held", { bot: botName("hard"), count: leadToPass })}</p>
      )}
    </>
  );
}

function BySeats({ profile }: { profile: Profile }) {
  const row = (label: string, { games, wins }: Pick<SeatsRecord, "games" | "wins">) => (
    <tr key={label}>
      <th scope="row">{label}</th>
      <td>{games}</td>
      <td>
        {wins} <small>({share(wins, games)})</small>
      </td>
    </tr>
  );
  return (
    <Section title={t("ratings.finished")}>
      <table class="figures by-seats">
        <thead>
          <tr>
            <th scope="col">{t("ratings.seats")}</th>
            <th scope="col">{t("ratings.games")}</th>
            <th scope="col">{t("ratings.wins")}</th>
          </tr>
        </thead>
        <tbody>
          {profile.bySeats.map((record) => row(String(record.seats), record))}
          {profile.bySeats.length > 1 &&
            row(t("ratings.all"), { games: profile.finishedGames, wins: profile.finishedWins })}
        </tbody>
      </table>
      <p class="hint">{t("ratings.finished.about")}</p>
    </Section>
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

import { RotateCw } from "lucide-preact";
import { lobbyService, randomText, reasonOf } from "../api";
import type { HeadToHead, Profile } from "../gen/citadels/v1/rating_pb";
import { makeTable } from "../lobby/newGame";
import { player } from "../player";
import { Mark } from "../players/marks";
import { link, openTable } from "../route";
import { t } from "../text";
import { IconButton, Section } from "../ui/controls";
import { useAction } from "../ui/notice";

/** Invites the people of the last game together. If that cannot be had, it invites the one. */
async function playAgain(opponent: string, gameId: string) {
  try {
    openTable(await lobbyService.rematchGame({ gameId, entropy: randomText() }));
  } catch (error) {
    if (!["GAME_NOT_FOUND", "GAME_STARTED", "GAME_ENDED"].includes(reasonOf(error))) throw error;
    const options = { invited: [opponent], private: true, startWhenFull: true };
    await makeTable(options, (requestId) =>
      lobbyService.createGame({
        origin: { case: "setup", value: { seats: 2 } },
        options: { ...options, entropy: randomText() },
        requestId,
      }),
    );
  }
}

export function Opponents({ profile }: { profile: Profile }) {
  const act = useAction();
  const me = player.value?.id;
  function again({ playerId, name, lastGameId }: HeadToHead) {
    const other = profile.playerId === me ? { playerId, name } : playerId === me && profile;
    return (
      other && (
        <IconButton
          icon={RotateCw}
          label={t("ratings.again", { name: other.name })}
          onClick={act(() => playAgain(other.playerId, lastGameId))}
        />
      )
    );
  }
  return (
    <Section title={t("ratings.head_to_head")}>
      <table class="figures ranks rivals">
        <thead>
          <tr>
            <th scope="col">{t("ratings.opponent")}</th>
            <th scope="col">{t("ratings.ahead")}</th>
            <th scope="col">{t("ratings.behind")}</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {profile.opponents.map((one) => (
            <tr key={one.playerId} aria-current={one.playerId === me}>
              <th scope="row">
                <span>
                  <a href={link(`profile/${one.playerId}`)}>{one.name}</a>
                  <Mark of={one} />
                </span>
              </th>
              <td>{one.ahead}</td>
              <td>{one.behind}</td>
              <td>{again(one)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{t("ratings.head_to_head.about", { name: profile.name })}</p>
    </Section>
  );
}

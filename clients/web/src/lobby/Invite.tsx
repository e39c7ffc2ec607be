/** A host's way to name a player for a seat: from their latest games, or by username. */

import { UserPlus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { accountService, lobbyService } from "../api";
import type { Game, Seat } from "../gen/citadels/v1/table_pb";
import { Mark } from "../players/marks";
import { t } from "../text";
import { Input } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { InlineForm } from "../ui/forms";
import { report, useAction } from "../ui/notice";

const GAMES_READ = 30;
const MOST_SHOWN = 12;

export function Invite({ game }: { game: Game }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <UserPlus />
        {t("invite")}
      </button>
      {open && <InviteDialog game={game} onClose={() => setOpen(false)} />}
    </>
  );
}

/** The seat of each player whom I have played with, the latest first. */
async function recentOpponents() {
  const { games } = await lobbyService.listGames({ mine: true, pageSize: GAMES_READ });
  const seats = games.flatMap((game) => (game.seed || game.waitingSeat ? game.seats : []));
  const named = seats.filter((seat) => seat.playerId && seat.name);
  return [...new Map(named.map((seat) => [seat.playerId, seat])).values()];
}

function InviteDialog({ game, onClose }: { game: Game; onClose: () => void }) {
  const [recent, setRecent] = useState<Seat[]>();
  const [username, setUsername] = useState("");
  const act = useAction();
  useEffect(() => void recentOpponents().then(setRecent, report), []);

  const here = [game.hostId, ...game.seats.map((seat) => seat.playerId || seat.invitedId)];
  const absent = recent?.filter((seat) => !here.includes(seat.playerId)).slice(0, MOST_SHOWN);
  const invite = (playerId = "") =>
    lobbyService.invitePlayer({ gameId: game.id, playerId }).then(onClose);
  const inviteByName = async () =>
    invite((await accountService.findPlayer({ username: username.trim() })).player?.id);

  return (
    <Dialog title={t("invite")} onClose={onClose}>
      <p>{t("invite.about")}</p>
      <InlineForm action={inviteByName} submit={t("invite.send")} primary>
        <Input label={t("invite.username")} value={username} onChange={setUsername} />
      </InlineForm>
      <h3>{t("invite.recent")}</h3>
      {absent?.length ? (
        <ul class="opponents">
          {absent.map(({ playerId, name, program }) => (
            <li key={playerId}>
              <button type="button" class="button" onClick={act(() => invite(playerId))}>
                {name}
                <Mark of={{ program }} />
              </button>
            </li>
          ))}
        </ul>
      ) : (
        <p class="empty">{absent ? t("none") : t("loading")}</p>
      )}
    </Dialog>
  );
}

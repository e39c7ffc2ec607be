import { useState } from "preact/hooks";
import { chatService } from "../api";
import type { Game } from "../gen/citadels/v1/table_pb";
import { player } from "../player";
import { route } from "../route";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Input } from "../ui/controls";
import { tellSuccess } from "../ui/notice";
import { reportsFiled } from "./ReportNews";

interface Props {
  playerId: string;
  name: string;
  gameId?: string;
  messageId?: string;
  onSent?: () => void;
}

/** Asks what happened, and tells the moderators. Only a player can, and not about themselves. */
export function ReportButton({ name, onSent, ...about }: Props) {
  const [text, setText] = useState("");
  if (!player.value || player.value.id === about.playerId) return null;
  async function send() {
    await chatService.report({ ...about, text, inviteCode: route().address.inviteCode });
    setText("");
    reportsFiled.value++;
    tellSuccess(t("report.sent"));
    onSent?.();
  }
  return (
    <Confirm label={t("report", { name })} warning={t("report.explained")} action={send}>
      <Input optional label={t("report.text")} value={text} onChange={setText} />
    </Confirm>
  );
}

export const ReportSeats = ({ game }: { game: Game }) => (
  <>
    {game.seats.map(
      ({ playerId, label }) =>
        playerId &&
        label && <ReportButton key={playerId} playerId={playerId} name={label} gameId={game.id} />,
    )}
  </>
);

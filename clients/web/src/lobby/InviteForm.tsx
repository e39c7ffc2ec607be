import { useState } from "preact/hooks";
import { gameService } from "../api";
import { openTable } from "../route";
import { t } from "../text";
import { Input } from "../ui/controls";
import { useAction } from "../ui/notice";

export function InviteForm() {
  const [code, setCode] = useState("");
  const act = useAction();
  async function find() {
    const { update, inviteCode } = await gameService.getGame({ inviteCode: code.trim() });
    openTable({ game: update?.game, inviteCode });
  }
  return (
    <form class="inline" onSubmit={act(find)}>
      <Input label={t("invite_code")} value={code} onChange={setCode} />
      <button type="submit" class="button">
        {t("lobby.find")}
      </button>
    </form>
  );
}

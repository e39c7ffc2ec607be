import { useState } from "preact/hooks";
import { gameService, reasonOf } from "../api";
import { gameLink, link, route } from "../route";
import { linkedPage } from "../share";
import { t } from "../text";
import { Input } from "../ui/controls";
import { InlineForm } from "../ui/forms";

/** Goes to what a code or a link names. A link, or this page's own, keeps its move. */
async function follow(typed: string) {
  const { page, id, query } = linkedPage(typed) ?? route();
  if (page === "tournament") {
    location.hash = link(`${page}/${id}`, Object.fromEntries(query));
    return;
  }
  const { update, inviteCode } = await gameService.getGame({ inviteCode: typed });
  location.hash =
    update?.gameId === id
      ? link(`${page}/${id}`, { ...Object.fromEntries(query), invite: inviteCode })
      : gameLink(update?.gameId ?? "", inviteCode);
}

export function CodeForm() {
  const [typed, setTyped] = useState("");
  const [wrong, setWrong] = useState<string>();
  const find = () =>
    follow(typed).catch((error) => {
      if (reasonOf(error) !== "GAME_NOT_FOUND") throw error;
      setWrong(typed);
    });
  return (
    <>
      <InlineForm action={find} submit={t("lobby.find")}>
        <Input label={t("lobby.code")} value={typed} onChange={setTyped} />
      </InlineForm>
      {wrong === typed && (
        <p class="fault" role="alert">
          {t("lobby.wrong_code")}
        </p>
      )}
    </>
  );
}

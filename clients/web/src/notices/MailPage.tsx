/** Where the links in e-mails lead, and where a forgotten password is asked for. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ACROSS_PAGES, noticeService } from "../api";
import { become, player } from "../player";
import { NewPassword } from "../players/passwordForms";
import { link, type PageProps } from "../route";
import { t } from "../text";
import { Input } from "../ui/controls";
import { Submit } from "../ui/forms";
import { useAction } from "../ui/notice";

type Purpose = "confirm" | "unsubscribe" | "reset" | "forgot";

export function MailPage({ id, query }: PageProps) {
  const code = query.get("code") ?? "";
  const [typed, setTyped] = useState("");
  if (id === "confirm") return <Step of={id} call={() => noticeService.confirmEmail({ code })} />;
  if (id === "unsubscribe")
    return <Step of={id} call={() => noticeService.unsubscribeEmail({ code })} />;
  if (id === "reset") {
    const request = { code, newPassword: typed };
    const reset = () => become(noticeService.resetPassword(request, { signal: ACROSS_PAGES }));
    return (
      <Step of={id} call={reset}>
        {player.value && !player.value.username && (
          <p>{t("player.arrive.warning", { name: player.value.name })}</p>
        )}
        <NewPassword label={t("account.password.new")} value={typed} onChange={setTyped} />
      </Step>
    );
  }
  return (
    <Step of="forgot" call={() => noticeService.requestPasswordReset({ account: typed })}>
      <Input label={t("mail.account")} credential="username" value={typed} onChange={setTyped} />
    </Step>
  );
}

/** Nothing happens until a press, because mail scanners open links too. */
function Step(props: { of: Purpose; call: () => Promise<unknown>; children?: ComponentChildren }) {
  const [done, setDone] = useState(false);
  const act = useAction();
  return (
    <main class="page narrow">
      <h1>{t(`mail.${props.of}`)}</h1>
      {done ? (
        <div class="panel stack">
          <p role="status">{t(`mail.${props.of}.done`)}</p>
          <a href={link("")}>{t("to_lobby")}</a>
        </div>
      ) : (
        <form class="panel stack" onSubmit={act(() => props.call().then(() => setDone(true)))}>
          {props.children}
          <Submit label={t(props.of === "forgot" ? "notices.send_link" : `mail.${props.of}`)} />
        </form>
      )}
    </main>
  );
}

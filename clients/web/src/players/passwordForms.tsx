/** The forms of the player's page that take a password. */

import { useState } from "preact/hooks";
import { ACROSS_PAGES, accountService, token } from "../api";
import { useNoticeSettings } from "../notices/Notices";
import { become, player, typedName } from "../player";
import { goBackAfterSignIn, link, route } from "../route";
import { site } from "../site";
import { ContactLink } from "../site/face";
import { t } from "../text";
import { Check, Input } from "../ui/controls";
import { Submit } from "../ui/forms";
import { useAction } from "../ui/notice";
import { NameField } from "./NameField";

const LASTING = { signal: ACROSS_PAGES };

/** A password that can be shown, so that a mistyped one is noticed. */
export function NewPassword(props: {
  label: string;
  value: string;
  onChange: (value: string) => void;
}) {
  const [shown, setShown] = useState(false);
  return (
    <>
      <Input credential="new-password" type={shown ? undefined : "password"} {...props} />
      <small>{t("account.password.hint")}</small>
      <Check label={t("account.show")} value={shown} onChange={setShown} />
    </>
  );
}

/** The code in a link that invites to the site. A table's link has a code of another kind. */
export const invitation = () => (route().page === "player" && route().address.inviteCode) || "";

export function Register() {
  const [code, setCode] = useState(invitation);
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  const act = useAction();
  async function register() {
    const reply = await accountService.register(
      { username, password, name: typedName.value, invitation: code },
      LASTING,
    );
    player.value = reply.player;
    if (!reply.token) return;
    token.value = reply.token;
    goBackAfterSignIn();
  }
  return (
    <form class="panel stack" aria-label={t("account.register")} onSubmit={act(register)}>
      <h2>{t("account.register")}</h2>
      {token.value && <p>{t("account.register.text")}</p>}
      {site.value?.membersOnly && (
        <Input label={t("site.invitation")} value={code} onChange={setCode} />
      )}
      <NameField />
      <Input
        label={t("account.username")}
        credential="username"
        value={username}
        onChange={setUsername}
      />
      <NewPassword label={t("account.password")} value={password} onChange={setPassword} />
      <Submit label={t("account.register")} />
    </form>
  );
}

export function SignIn() {
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  const act = useAction();
  const { settings } = useNoticeSettings();
  async function signIn() {
    await become(accountService.signIn({ username, password }, LASTING));
    goBackAfterSignIn();
  }
  return (
    <form class="panel stack" aria-label={t("account.sign_in")} onSubmit={act(signIn)}>
      <h2>{t("account.sign_in")}</h2>
      {player.value && <p>{t("player.arrive.warning", { name: player.value.name })}</p>}
      <Input
        label={t("account.username")}
        credential="username"
        value={username}
        onChange={setUsername}
      />
      <Input
        label={t("account.password")}
        type="password"
        credential="current-password"
        value={password}
        onChange={setPassword}
      />
      <Submit label={t("account.sign_in")} />
      <p class="hint">
        {settings?.emailOffered ? (
          <a href={link("mail/forgot")}>{t("mail.forgot")}</a>
        ) : (
          t("account.forgotten")
        )}{" "}
        <ContactLink />
      </p>
    </form>
  );
}

export function SignedIn({ username }: { username: string }) {
  const act = useAction();
  async function signOut() {
    // A retry needs the token even if this browser has dropped it by then.
    const headers = { authorization: `Bearer ${token.value}` };
    await become(accountService.signOut({}, { ...LASTING, headers }).then(() => ({ token: "" })));
    location.hash = link("");
  }
  return (
    <section class="panel stack">
      <h2>{t("account.signed_in", { username })}</h2>
      <p>{t("account.signed_in.text")}</p>
      <div class="buttons">
        <button type="button" class="button" onClick={act(signOut)}>
          {t("account.sign_out")}
        </button>
      </div>
    </section>
  );
}

export function ChangePassword({ username }: { username: string }) {
  const [password, setPassword] = useState("");
  const [newPassword, setNewPassword] = useState("");
  const [changed, setChanged] = useState(false);
  const act = useAction();
  async function change() {
    setChanged(false);
    await become(accountService.changePassword({ username, password, newPassword }, LASTING));
    setPassword("");
    setNewPassword("");
    setChanged(true);
  }
  return (
    <form class="panel stack" aria-label={t("account.change")} onSubmit={act(change)}>
      <h2>{t("account.change")}</h2>
      <input hidden readOnly autocomplete="username" value={username} />
      <Input
        label={t("account.password.old")}
        type="password"
        credential="current-password"
        value={password}
        onChange={setPassword}
      />
      <NewPassword
        label={t("account.password.new")}
        value={newPassword}
        onChange={setNewPassword}
      />
      <Submit label={t("account.change")} />
      <p role="status">{t(changed ? "account.changed" : "account.change.text")}</p>
    </form>
  );
}

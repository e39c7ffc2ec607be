import { useEffect, useState } from "preact/hooks";
import { ACROSS_PAGES, accountService, lobbyService, randomText, token } from "../api";
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { Notices } from "../notices/Notices";
import { become, player } from "../player";
import { goBackAfterSignIn, link, type PageProps } from "../route";
import { publicAddress } from "../share";
import { shutOut, siteName } from "../site";
import { SiteLinks } from "../site/face";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { CopyField, Input } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { BlockedPlayers } from "./blocking";
import { DownloadData } from "./DownloadData";
import { Marks } from "./marks";
import { ChangePassword, invitation, Register, SignedIn, SignIn } from "./passwordForms";

/** `carried` is a token that a link has brought from another device. */
export function PlayerPage({ query }: PageProps) {
  const carried = query.get("key") ?? "";
  const own = player.value;
  const otherPlayer = (
    <>
      {!token.value && invitation() && <Register />}
      <SignIn />
      {!token.value && !invitation() && <Register />}
      {!carried && <Arrival carried="" />}
    </>
  );
  return (
    <main class="page narrow">
      <header>
        <h1>{own?.name ?? (shutOut.value ? siteName.value : t("player"))}</h1>
        {own && <Marks of={own} />}
        {own && (
          <a class="button" href={link("profile")}>
            {t("ratings.mine")}
          </a>
        )}
        {own?.moderator && (
          <a class="button" href={link("admin")}>
            {t("admin")}
          </a>
        )}
      </header>
      {shutOut.value && <p>{t(own ? "site.members.guest" : "site.members")}</p>}
      {carried && <Arrival carried={carried} />}
      {own && <Account key={own.id} own={own} />}
      {!token.value && !carried && !shutOut.value && (
        <p>
          {t("account.not_needed")} <a href={link("")}>{t("to_lobby")}</a>
        </p>
      )}
      {!token.value && otherPlayer}
      {own && !own.username && (
        <details>
          <summary>{t("player.other")}</summary>
          <div class="stack">{otherPlayer}</div>
        </details>
      )}
      <SiteLinks />
    </main>
  );
}

function Account({ own }: { own: Player }) {
  const [typed, setTyped] = useState(own.name);
  const [shown, setShown] = useState(false);
  async function rename() {
    player.value = (await lobbyService.renamePlayer({ name: typed })).player;
  }
  async function replaceToken() {
    // Only the old token can ask again for a reply that was lost.
    const options = { headers: { authorization: `Bearer ${token.value}` }, signal: ACROSS_PAGES };
    await become(lobbyService.replaceToken({ requestId: randomText() }, options));
  }
  async function declareProgram() {
    player.value = (await accountService.declareProgram({})).player;
  }
  async function erase() {
    await become(lobbyService.erasePlayer({}).then(() => ({ token: "" })));
    location.hash = link("");
  }
  return (
    <>
      <div class="panel">
        <InlineForm action={rename} submit={t("player.rename")}>
          <Input label={t("your_name")} value={typed} onChange={setTyped} />
        </InlineForm>
      </div>
      {!shutOut.value && <Notices registered={!!own.username} />}
      {!shutOut.value && !own.banned && <BlockedPlayers />}
      {own.username ? (
        <>
          <SignedIn username={own.username} />
          <ChangePassword username={own.username} />
        </>
      ) : (
        <Register />
      )}
      {!own.username && (
        <section class="panel stack">
          <h2>{t("player.carry")}</h2>
          <p>{t("player.carry.text")}</p>
          {shown && (
            <CopyField
              label={t("player.link")}
              value={publicAddress() + link("player", { key: token.value })}
            />
          )}
          <div class="buttons">
            {!shown && (
              <button type="button" class="button" onClick={() => setShown(true)}>
                {t("player.show")}
              </button>
            )}
            <Confirm
              label={t("player.replace")}
              warning={t("player.replace.warning")}
              action={replaceToken}
            />
          </div>
        </section>
      )}
      <div class="buttons">
        <DownloadData />
        {!own.program && (
          <Confirm
            label={t("account.declare")}
            warning={t("account.declare.warning")}
            action={declareProgram}
          />
        )}
        <Confirm label={t("player.erase")} warning={t("player.erase.warning")} action={erase} />
      </div>
    </>
  );
}

function Arrival({ carried }: { carried: string }) {
  const [typed, setTyped] = useState(carried);
  // The secret should not stay in the address bar, or under the Back button.
  useEffect(() => void (carried && history.replaceState(null, "", link("player"))), []);
  async function arrive() {
    const key = new URLSearchParams(typed.split("?")[1]).get("key") ?? typed;
    // A header takes nothing but ASCII, and no token has anything else.
    const clean = key.replace(/[^!-~]/g, "") || "?";
    const headers = { authorization: `Bearer ${clean}` };
    await become(accountService.addDevice({}, { headers, signal: ACROSS_PAGES }));
    goBackAfterSignIn();
  }
  return (
    <section class="panel stack">
      <h2>{t("player.arrive")}</h2>
      {player.value && <p>{t("player.arrive.warning", { name: player.value.name })}</p>}
      <InlineForm action={arrive} submit={t("player.continue")} primary={!!carried}>
        <Input label={t("player.key")} value={typed} onChange={setTyped} />
      </InlineForm>
    </section>
  );
}

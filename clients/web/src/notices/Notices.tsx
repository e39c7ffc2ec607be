/** The part of the player's page that chooses notices, devices and an e-mail address. */
import { useEffect, useRef, useState } from "preact/hooks";
import { noticeService, token } from "../api";
import { Install, installsByHand } from "../app/Install";
import { NoticeKind, type NoticeSettings } from "../gen/citadels/v1/notice_pb";
import { route } from "../route";
import { language, t } from "../text";
import { Check, Input } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { notice, report, useAction } from "../ui/notice";
import { visible } from "../ui/visible";
import { canPush, subscribe, thisDevice } from "./push";
import { pushedTo } from "./pushedTo";
import "./notices.css";

const KINDS = [
  [NoticeKind.MOVE, "notices.move"],
  [NoticeKind.CLOCK, "notices.clock"],
  [NoticeKind.INVITATION, "notices.invitation"],
  [NoticeKind.ROUND, "notices.round"],
  [NoticeKind.END, "notices.end"],
  [NoticeKind.SITE, "notices.site"],
] as const;

interface Part {
  settings: NoticeSettings;
  /** Shows the settings that a call returns. */
  take: (call: Promise<{ settings?: NoticeSettings }>) => Promise<void>;
}

/** The server's settings, read again on coming back, as from confirming an address. */
export function useNoticeSettings() {
  const [settings, setSettings] = useState<NoticeSettings>();
  const take: Part["take"] = async (call) => setSettings((await call).settings);
  useEffect(() => {
    if (visible.value) take(noticeService.getNotices({})).catch(report);
  }, [visible.value, token.value]);
  return { settings, setSettings, take };
}

export function Notices({ registered }: { registered: boolean }) {
  const { settings, setSettings, take } = useNoticeSettings();
  const [tested, setTested] = useState(false);
  const panel = useRef<HTMLElement>(null);
  const act = useAction();
  useEffect(() => {
    if (route().id === "notices") panel.current?.scrollIntoView();
  }, [!settings]);
  if (!settings) return null;
  const reachable = settings.devices.length || (settings.emailConfirmed && settings.emailNotices);
  function choose(kind: NoticeKind, on: boolean) {
    const others = settings?.kinds.filter((one) => one !== kind) ?? [];
    setSettings(settings && { ...settings, kinds: on ? [...others, kind] : others });
    noticeService.chooseNotices({ [on ? "turnOn" : "turnOff"]: [kind] }).catch((error) => {
      report(error);
      setSettings(settings);
    });
  }
  async function test() {
    await noticeService.sendTestNotice({});
    setTested(true);
  }
  return (
    <section class="panel stack notices" aria-label={t("notices")} ref={panel}>
      <h2>{t("notices")}</h2>
      <p>{t("notices.text")}</p>
      <Devices settings={settings} take={take} />
      {(settings.emailOffered || settings.email) && (
        <Email settings={settings} take={take} registered={registered} />
      )}
      {!!reachable && (
        <>
          <fieldset>
            <legend>{t("notices.kinds")}</legend>
            {KINDS.map(([kind, text]) => (
              <Check
                key={kind}
                label={t(text)}
                value={settings.kinds.includes(kind)}
                onChange={(on) => choose(kind, on)}
              />
            ))}
          </fieldset>
          <div class="buttons">
            <button type="button" class="button" onClick={act(test)}>
              {t("notices.test")}
            </button>
          </div>
          <p role="status">{tested && t("notices.tested")}</p>
        </>
      )}
    </section>
  );
}

function Devices({ settings, take }: Part) {
  const act = useAction();
  const here = settings.devices.some(({ id }) => id === thisDevice());
  async function turnOn() {
    const allowed = await subscribe(settings.pushKey).catch((error) => {
      if (!(error instanceof DOMException)) throw error;
      notice.value = t("notices.no_service");
    });
    if (allowed === false) notice.value = t("notices.blocked");
    await take(noticeService.getNotices({}));
  }
  async function remove(deviceId: string) {
    await take(noticeService.unsubscribePush({ deviceId }));
    if (deviceId === thisDevice()) pushedTo.value = "";
  }
  return (
    <>
      {!!settings.devices.length && (
        <ul>
          {settings.devices.map(({ id, label }) => (
            <li key={id}>
              <span>{id === thisDevice() ? t("notices.here") : label || t("notices.device")}</span>
              <button type="button" class="button quiet" onClick={act(() => remove(id))}>
                {t("notices.turn_off")}
              </button>
            </li>
          ))}
        </ul>
      )}
      {canPush && !here && (
        <div class="buttons">
          <button type="button" class="button primary" onClick={act(turnOn)}>
            {t("notices.turn_on")}
          </button>
        </div>
      )}
      {!canPush && <p class="hint">{t(whyNoPush())}</p>}
      {!canPush && isSecureContext && <Install />}
    </>
  );
}

function whyNoPush() {
  if (!isSecureContext) return "notices.needs_https";
  return installsByHand ? "notices.needs_app" : "notices.no_service";
}

function Email({ settings, take, registered }: Part & { registered: boolean }) {
  const [email, setEmail] = useState(settings.email);
  const [password, setPassword] = useState("");
  const act = useAction();
  async function save() {
    await take(noticeService.setEmail({ email, password, language: language.value }));
    setPassword("");
  }
  async function remove() {
    await take(noticeService.setEmail({}));
    setEmail("");
  }
  return (
    <>
      {settings.email && (
        <ul>
          <li>
            <span>{settings.email}</span>
            <button type="button" class="button quiet" onClick={act(remove)}>
              {t("notices.remove")}
            </button>
          </li>
        </ul>
      )}
      {settings.emailConfirmed ? (
        <Check
          label={t("notices.by_email")}
          value={settings.emailNotices}
          onChange={(emailNotices) =>
            take(noticeService.chooseNotices({ emailNotices })).catch(report)
          }
        />
      ) : (
        <>
          <p role="status">{t(settings.email ? "notices.confirm" : "notices.email.text")}</p>
          <InlineForm action={save} submit={t("notices.send_link")}>
            <Input
              label={t("notices.email")}
              credential="email"
              value={email}
              onChange={setEmail}
            />
            {registered && (
              <Input
                label={t("notices.password")}
                type="password"
                credential="current-password"
                value={password}
                onChange={setPassword}
              />
            )}
          </InlineForm>
        </>
      )}
    </>
  );
}

/** For moderators of a members-only site: the codes with which people join it. */
import { useState } from "preact/hooks";
import { adminService } from "../api";
import type { SiteInvitation } from "../gen/citadels/v1/admin_pb";
import type { Acting } from "../players/moderating";
import { link } from "../route";
import { publicAddress } from "../share";
import { dateTime, t } from "../text";
import { Confirm } from "../ui/Confirm";
import { CopyField, Input, Section, Select, times } from "../ui/controls";
import { Submit } from "../ui/forms";
import { useAction } from "../ui/notice";
import { Paged } from "../ui/Paged";

const DAY = 86_400;
const USES = [1, 5, 20, 100].map((count) => [count, `${count}`] as const);

export function Invitations({ acting }: { acting: Acting }) {
  const [uses, setUses] = useState(1);
  const [seconds, setSeconds] = useState(7 * DAY);
  const [note, setNote] = useState("");
  const act = useAction();
  async function create() {
    await adminService.createSiteInvitation({ uses, note, lifetime: { seconds: BigInt(seconds) } });
    setNote("");
    acting.done();
  }
  const revoke = (code: string) => adminService.revokeSiteInvitation({ code }).then(acting.done);
  return (
    <Section title={t("site.invitations")}>
      <form class="stack" onSubmit={act(create)}>
        <div class="fields">
          <Select label={t("site.uses")} value={uses} onChange={setUses} options={USES} />
          <Select
            label={t("site.lifetime")}
            value={seconds}
            onChange={setSeconds}
            options={times([DAY, 7 * DAY, 30 * DAY])}
          />
        </div>
        <Input optional label={t("site.note")} value={note} onChange={setNote} />
        <Submit label={t("site.invite")} />
      </form>
      <Paged
        version={acting.acts}
        read={async (_, signal) => [
          (await adminService.listSiteInvitations({}, { signal })).invitations,
          "",
        ]}
      >
        {(open: SiteInvitation[]) =>
          open.map(({ code, note, used, uses, expireTime }) => (
            <div key={code} class="stack">
              <CopyField
                label={note || code}
                value={publicAddress() + link("player", { invite: code })}
              />
              <div class="buttons">
                <small>{t("site.used", { used, uses, time: dateTime(expireTime) })}</small>
                <Confirm
                  label={t("site.revoke")}
                  warning={t("site.revoke.warning")}
                  action={() => revoke(code)}
                />
              </div>
            </div>
          ))
        }
      </Paged>
    </Section>
  );
}

/** What a moderator can see of one player, and decide about them. */

import { useEffect, useState } from "preact/hooks";
import { adminService } from "../api";
import type { InspectPlayerResponse } from "../gen/citadels/v1/admin_pb";
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { VoidPlayer } from "../ratings/Voids";
import { Dossier } from "../reports/Dossier";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Input, Section, Select, times } from "../ui/controls";
import { InlineForm } from "../ui/forms";
import { report, useAction } from "../ui/notice";
import { Marks } from "./marks";
import type { Acting } from "./moderating";

const LENGTHS = [3600, 86_400, 7 * 86_400, 30 * 86_400];

export function Decisions({ id, acting }: { id: string; acting: Acting }) {
  const [found, setFound] = useState<Player>();
  const [dossier, setDossier] = useState<InspectPlayerResponse>();
  const [name, setName] = useState("");
  const [warning, setWarning] = useState("");
  const [seconds, setSeconds] = useState(0);
  const act = useAction();
  useEffect(() => {
    adminService.inspectPlayer({ player: id }).then((reply) => {
      setFound(reply.player);
      setDossier(reply);
    }, report);
  }, [id]);
  if (!found) return null;
  const about = { player: id, reason: acting.reason };
  const decide = (call: () => Promise<{ player?: Player }>) => async () => {
    setFound((await call()).player);
    acting.done();
  };
  const choice = (label: string, call: () => Promise<{ player?: Player }>) => (
    <button type="button" class="button" onClick={act(decide(call))}>
      {label}
    </button>
  );
  const sanction = { ...about, duration: seconds ? { seconds: BigInt(seconds) } : undefined };
  const warn = decide(() => adminService.warnPlayer({ player: id, text: warning }));
  const ban = () => adminService.setBanned({ ...sanction, banned: !found.banned });
  return (
    <Section title={found.name}>
      <small>{[found.username, id].filter(Boolean).join(" · ")}</small>
      <Marks of={found} />
      <InlineForm
        action={decide(() => adminService.imposeName({ ...about, name }))}
        submit={t("admin.rename")}
      >
        <Input label={t("admin.name")} value={name} onChange={setName} />
      </InlineForm>
      <InlineForm action={() => warn().then(() => setWarning(""))} submit={t("standing.warn")}>
        <Input label={t("standing.warning")} value={warning} onChange={setWarning} />
      </InlineForm>
      {found.warning && <small>{t("standing.unread", { text: found.warning })}</small>}
      <Select
        label={t("standing.length")}
        value={seconds}
        onChange={setSeconds}
        options={[[0, t("standing.for_good")], ...times(LENGTHS)]}
      />
      <div class="buttons">
        {found.nameLocked && choice(t("admin.free_name"), () => adminService.freeName(about))}
        {choice(t(found.muted ? "admin.unmute" : "admin.mute"), () =>
          adminService.setMuted({ ...sanction, muted: !found.muted }),
        )}
        {found.banned ? (
          choice(t("admin.unban"), ban)
        ) : (
          <Confirm
            label={t("admin.ban")}
            warning={t("admin.ban.warning", { name: found.name })}
            action={decide(ban)}
          />
        )}
        <VoidPlayer id={id} acting={acting} />
      </div>
      {dossier && <Dossier of={dossier} />}
    </Section>
  );
}

/** Tells a reporter that their report was closed, and a moderator that reports are waiting. */
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { chatService } from "../api";
import { Line } from "../feed/Line";
import { ReportState } from "../gen/citadels/v1/report_pb";
import { player } from "../player";
import { here, link } from "../route";
import { stored } from "../stored";
import { t } from "../text";
import { usePolled } from "../ui/polled";

const EVERY = 30_000;

export const reportsFiled = signal(0);
/** The ids of the closed reports whose news has been dismissed. */
const heard = stored("reports.heard");

export function ReportNews() {
  if (!player.value || player.value.banned) return null;
  return (
    <>
      <Closed />
      {player.value.moderator && here.value.page !== "admin" && <Waiting />}
    </>
  );
}

function Closed() {
  const [waits, setWaits] = useState(false);
  const { value: reports = [] } = usePolled(
    async (signal) => {
      const { reports } = await chatService.listOwnReports({}, { signal });
      setWaits(reports.some(({ state }) => state === ReportState.OPEN));
      return reports.filter(({ state }) => state !== ReportState.OPEN);
    },
    waits ? EVERY : undefined,
    [waits, reportsFiled.value],
  );
  const known = heard.value.split(" ");
  const fresh = reports.find(({ id }) => !known.includes(id));
  if (!fresh) return null;
  const dismiss = () => {
    const ids = reports.map(({ id }) => id);
    heard.value = ids.filter((id) => id === fresh.id || known.includes(id)).join(" ");
  };
  const outcome = fresh.state === ReportState.ACTED_ON ? "report.acted_on" : "report.dismissed";
  return <Line onDismiss={dismiss}>{t(outcome, { name: fresh.playerName })}</Line>;
}

function Waiting() {
  const [dismissed, setDismissed] = useState(0);
  const { value: newest = 0 } = usePolled(async (signal) => {
    const { adminService } = await import("../services/admin"); // which only moderators load
    const { reports } = await adminService.listReports({ pageSize: 1 }, { signal });
    return Number(reports[0]?.id ?? 0);
  }, EVERY);
  if (newest <= dismissed) return null;
  return (
    <Line onDismiss={() => setDismissed(newest)}>
      <a href={link("admin")}>{t("report.waiting")}</a>
    </Line>
  );
}

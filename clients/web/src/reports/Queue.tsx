/** The moderators' reports, with their evidence. */
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { adminService } from "../api";
import {
  type PastMessage,
  type PlayerReport,
  ReportPattern,
  ReportState,
} from "../gen/citadels/v1/report_pb";
import { type Acting, PlayerLink } from "../players/moderating";
import { link } from "../route";
import { ago, t } from "../text";
import { Section } from "../ui/controls";
import { useAction } from "../ui/notice";
import { Paged } from "../ui/Paged";

const PATTERNS = {
  [ReportPattern.SAME_PAIR]: "report.same_pair",
  [ReportPattern.EARLY_FORFEITS]: "report.early_forfeits",
  [ReportPattern.ONLY_LOSES]: "report.only_loses",
} as const;

/** The open reports, or with a player all that are about them. */
export function Queue({ player, acting }: { player: string; acting: Acting }) {
  return (
    <Section title={t("report.queue")}>
      <Paged
        every={30_000}
        read={(pageToken, signal) =>
          adminService
            .listReports({ player, closedToo: !!player, pageSize: 10, pageToken }, { signal })
            .then((page) => [page.reports, page.nextPageToken])
        }
        version={acting.acts}
      >
        {(reports: PlayerReport[]) =>
          reports.map((report) => <Entry key={report.id} report={report} acting={acting} />)
        }
      </Paged>
    </Section>
  );
}

function Entry({ report, acting }: { report: PlayerReport; acting: Acting }) {
  const act = useAction();
  const { id: reportId, pattern, gameIds, state } = report;
  const close = (actedOn: boolean) =>
    act(() =>
      adminService.closeReport({ reportId, actedOn, reason: acting.reason }).then(acting.done),
    );
  const replay = (gameId: string) =>
    act(async () => {
      const { inviteCode } = await adminService.openReportedGame({ reportId, gameId });
      location.hash = link(`replay/${gameId}`, { invite: inviteCode, view: "spectator" });
    });
  return (
    <article class="stack report" aria-label={report.playerName}>
      <p>
        <strong>
          <PlayerLink id={report.playerId} name={report.playerName} />
        </strong>{" "}
        <small>{report.time && ago(timestampDate(report.time))}</small>
      </p>
      {pattern ? (
        <p>
          {t(PATTERNS[pattern])}{" "}
          {report.otherId && <PlayerLink id={report.otherId} name={report.otherName} />}
        </p>
      ) : (
        <p>
          {t("report.by")} <PlayerLink id={report.reporterId} name={report.reporterName} />{" "}
          {report.text && <q>{report.text}</q>}
        </p>
      )}
      <Said messages={report.messages} marked={report.messageId} />
      <div class="buttons">
        {gameIds.slice(0, 6).map((gameId, index) => (
          <button key={gameId} type="button" class="button quiet" onClick={replay(gameId)}>
            {t("replay")} {gameIds.length > 1 && index + 1}
          </button>
        ))}
        {state === ReportState.OPEN ? (
          <>
            <button type="button" class="button" onClick={close(true)}>
              {t("report.uphold")}
            </button>
            <button type="button" class="button" onClick={close(false)}>
              {t("report.dismiss")}
            </button>
          </>
        ) : (
          <span class="tag">
            {t(state === ReportState.ACTED_ON ? "report.was_upheld" : "report.was_dismissed")}
          </span>
        )}
      </div>
    </article>
  );
}

export function Said({ messages, marked }: { messages: PastMessage[]; marked?: string }) {
  return (
    <ul class="quotes">
      {messages.map(({ id, text, time }) => (
        <li key={id}>
          <bdi>{id === marked ? <mark>{text}</mark> : text}</bdi>{" "}
          <small>{time && ago(timestampDate(time))}</small>
        </li>
      ))}
    </ul>
  );
}

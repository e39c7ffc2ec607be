import { Upload } from "lucide-preact";
import { useRef } from "preact/hooks";
import { replayService, token } from "../api";
import { catalog } from "../catalog";
import { GameList } from "../lobby/GameList";
import { ensurePlayer } from "../player";
import { NameField } from "../players/NameField";
import { link } from "../route";
import { language, t } from "../text";
import { notice, useAction } from "../ui/notice";

/** How long sending and verifying a record may take, in milliseconds. */
const PATIENCE = 120_000;

const megabytes = (bytes: number) =>
  new Intl.NumberFormat(language.value, {
    style: "unit",
    unit: "megabyte",
    maximumSignificantDigits: 3,
  }).format(bytes / 2 ** 20);

async function open(file: File | undefined) {
  if (!file) return;
  const limit = Number(catalog.value.maxRecordBytes);
  // The server would cut the upload short, and a browser cannot tell that from an outage.
  if (limit && file.size > limit) {
    notice.value = t("records.too_large", { size: megabytes(file.size), limit: megabytes(limit) });
    return;
  }
  await ensurePlayer();
  const request = { record: new Uint8Array(await file.arrayBuffer()), private: true };
  const { game, inviteCode } = await replayService.importGame(request, { timeoutMs: PATIENCE });
  location.hash = link(`replay/${game?.id}`, { invite: inviteCode });
}

export function RecordsPage() {
  const input = useRef<HTMLInputElement>(null);
  const act = useAction();
  return (
    <main class="page narrow">
      <h1>{t("records.open")}</h1>
      <form class="panel stack" onSubmit={act(() => open(input.current?.files?.[0]))}>
        <p>{t("records.text")}</p>
        <NameField />
        <label class="field">
          {t("records.file")}
          <input ref={input} type="file" required />
        </label>
        <div class="buttons">
          <button type="submit" class="button primary">
            <Upload />
            {t("records.submit")}
          </button>
        </div>
      </form>
      {token.value && <GameList key={token.value} title={t("records.mine")} imported />}
    </main>
  );
}

import { accountService } from "../api";
import { persist } from "../network";
import { language, t } from "../text";
import { saveFile } from "../ui/download";
import { useAction } from "../ui/notice";

async function fetchData() {
  const chunks: Uint8Array[] = [];
  for await (const { chunk } of accountService.exportPlayer({ language: language.peek() })) {
    chunks.push(chunk);
  }
  return chunks;
}

export function DownloadData() {
  const act = useAction();
  async function download() {
    saveFile("citadels-player.zip", "application/zip", await persist(fetchData));
  }
  return (
    <button type="button" class="button" onClick={act(download)}>
      {t("account.download")}
    </button>
  );
}

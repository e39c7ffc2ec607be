/** The cards that a set-up really plays, which only the server knows. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { useEffect, useState } from "preact/hooks";
import { catalogService } from "../api";
import { Cards } from "../cards/Card";
import type { PreviewSetupResponse } from "../gen/citadels/v1/catalog_pb";
import type { SetupSchema } from "../gen/citadels/v1/setup_pb";
import { language, t } from "../text";
import { explain } from "../ui/notice";

export interface Preview {
  played?: PreviewSetupResponse;
  /** The rule that the set-up breaks. */
  fault?: string;
  /** Whether this is still the answer for an earlier set-up. */
  stale: boolean;
}

export function usePreview(setup: MessageInitShape<typeof SetupSchema> | undefined): Preview {
  const asked = JSON.stringify(setup);
  const [answer, setAnswer] = useState<Omit<Preview, "stale"> & { asked?: string }>({});
  useEffect(() => {
    const abort = new AbortController();
    catalogService.previewSetup({ setup }, abort).then(
      (played) => setAnswer({ asked, played }),
      (error) => abort.signal.aborted || setAnswer({ asked, fault: explain(error) }),
    );
    return () => abort.abort();
  }, [asked, language.value]);
  return { ...answer, stale: answer.asked !== asked };
}

export function SetupPreview({ played, stale }: Preview) {
  if (!played) return null;
  return (
    <div class="stack preview" aria-busy={stale}>
      {played.cast.length > 0 && <Cards label={t("characters")} ids={played.cast} />}
      {played.uniques.length > 0 && (
        <details>
          <summary>{t("uniques")}</summary>
          <Cards label={t("uniques")} ids={played.uniques} />
        </details>
      )}
      <p class="hint">{t("city_size", { count: played.citySize })}</p>
    </div>
  );
}

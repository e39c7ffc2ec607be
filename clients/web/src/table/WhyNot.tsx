import { useEffect, useState } from "preact/hooks";
import { gameService, reasonOf } from "../api";
import { language } from "../text";
import { explain } from "../ui/notice";
import { useTable } from "./context";

/** The server's reason why a card cannot be built now. */
export function WhyNot({ district }: { district: string }) {
  const { game, view } = useTable();
  const [reason, setReason] = useState("");
  const promptRevision = view.prompt?.revision;
  useEffect(() => {
    const abort = new AbortController();
    const answer = { case: "move", value: { verb: "build", district } } as const;
    gameService.checkMove({ gameId: game.id, promptRevision, answer }, abort).then(
      () => setReason(""),
      (error) => setReason(reasonOf(error) === "NOT_ON_OFFER" ? explain(error) : ""),
    );
    return () => abort.abort();
  }, [district, promptRevision, language.value]);
  return (
    <p class="fault" role="status">
      {reason}
    </p>
  );
}

import { GitFork } from "lucide-preact";
import { useState } from "preact/hooks";
import { persist, randomText, replayService } from "../api";
import { NameField } from "../lobby/NameField";
import { DEFAULT_BOT } from "../lobby/NewTable";
import { ensurePlayer } from "../player";
import { openTable } from "../route";
import type { Address } from "../table/LiveGame";
import { seatName } from "../table/seats";
import { t } from "../text";
import { Check, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import type { Frame } from "./Timeline";

export function Fork({ address, frame }: { address: Address; frame: Frame }) {
  // The replay may play on behind the dialog, so the frame is the one at the click.
  const [from, setFrom] = useState<Frame>();
  const [seat, setSeat] = useState(1);
  const [withBots, setWithBots] = useState(true);
  const act = useAction();
  const { game } = frame;

  function open() {
    setFrom(frame);
    setSeat(frame.seat || frame.view.prompt?.seat || 1);
  }
  async function fork() {
    await ensurePlayer();
    const bots = withBots ? game.seats.slice(1).map(() => DEFAULT_BOT) : [];
    const options = { seat, bots, startWhenFull: withBots, entropy: randomText() };
    const request = { ...address, requestId: randomText(), revision: from?.revision, options };
    openTable(await persist(() => replayService.forkGame(request)));
  }

  return (
    <>
      <button type="button" class="button quiet" onClick={open}>
        <GitFork />
        {t("fork")}
      </button>
      {from && (
        <Dialog title={t("fork")} onClose={() => setFrom(undefined)}>
          <form class="stack" onSubmit={act(fork)}>
            <p>{t("fork.text")}</p>
            <NameField />
            <Select
              label={t("fork.seat")}
              value={seat}
              onChange={setSeat}
              options={game.seats.map((each) => [each.seat, seatName(game, each.seat)])}
            />
            <Check label={t("fork.bots")} value={withBots} onChange={setWithBots} />
            <div class="buttons">
              <button type="submit" class="button primary">
                {t("new.create")}
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}

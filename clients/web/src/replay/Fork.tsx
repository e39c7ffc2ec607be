import { GitFork } from "lucide-preact";
import { useState } from "preact/hooks";
import { randomText, replayService } from "../api";
import { LevelSelect, level } from "../lobby/Level";
import { makeTable } from "../lobby/newGame";
import { NameField } from "../players/NameField";
import type { Address } from "../table/LiveGame";
import { mySeat, seatName } from "../table/seats";
import { t } from "../text";
import { Check, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import type { Frame } from "./frames";

export function Fork({ address, frame }: { address: Address; frame: Frame }) {
  // The replay may play on behind the dialog, so the frame is the one at the click.
  const [from, setFrom] = useState<Frame>();
  const [seat, setSeat] = useState(1);
  const [withBots, setWithBots] = useState(true);
  const act = useAction();
  const { game } = frame;

  function open() {
    setFrom(frame);
    setSeat(mySeat(game)?.seat || frame.seat || frame.view.prompt?.seat || 1);
  }
  function fork() {
    const bots = withBots ? game.seats.slice(1).map(() => level.value) : [];
    const options = { seat, bots, startWhenFull: withBots, entropy: randomText() };
    const point = { ...address, revision: from?.revision };
    return makeTable([point, seat, bots], (requestId) =>
      replayService.forkGame({ ...point, requestId, options }),
    );
  }

  return (
    <>
      <button type="button" class="button quiet" disabled={!frame.view.prompt} onClick={open}>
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
            {withBots && <LevelSelect />}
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

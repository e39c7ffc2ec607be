import { GitFork } from "lucide-preact";
import { useState } from "preact/hooks";
import { randomText, replayService } from "../api";
import { LevelSelect, level } from "../lobby/Level";
import { makeTable } from "../lobby/newGame";
import { NameField } from "../players/NameField";
import type { Address } from "../table/LiveGame";
import { seatName } from "../table/seats";
import { t } from "../text";
import { Check, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import type { Frame } from "./frames";

export function ForkButton(props: { disabled?: boolean; onClick: () => void }) {
  return (
    <button type="button" class="button quiet" {...props}>
      <GitFork />
      {t("fork")}
    </button>
  );
}

/** Where a fork would start, and the seat that is suggested. The replay may play on meanwhile. */
export interface ForkPoint {
  frame: Frame;
  seat: number;
}

export function ForkDialog(props: ForkPoint & { address: Address; onClose: () => void }) {
  const [seat, setSeat] = useState(props.seat);
  const [withBots, setWithBots] = useState(true);
  const act = useAction();
  const { game, revision } = props.frame;

  function fork() {
    const bots = withBots ? game.seats.slice(1).map(() => level.value) : [];
    const options = { seat, bots, startWhenFull: withBots, entropy: randomText() };
    const point = { ...props.address, revision };
    return makeTable([point, seat, bots], (requestId) =>
      replayService.forkGame({ ...point, requestId, options }),
    );
  }

  return (
    <Dialog title={t("fork")} onClose={props.onClose}>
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
  );
}

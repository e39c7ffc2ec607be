import { signal } from "@preact/signals";
import { lobbyService, randomText } from "../api";
import { editionOf } from "../catalog";
import { NameField } from "../players/NameField";
import { duration, t } from "../text";
import { Check, counts, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Submit } from "../ui/forms";
import { useAction } from "../ui/notice";
import { makeTable } from "./newGame";
import { Pace } from "./Pace";
import { asSeeker, refusesBots } from "./seek";

/** The seconds for a live move. There is no finer choice, since only those who choose alike meet. */
const LIVE = 60;

/** They start as the API's defaults, so that people and programs meet. */
const choices = signal({ seats: 4, seconds: LIVE, rated: false });

function set(change: Partial<typeof choices.value>) {
  choices.value = { ...choices.value, ...change };
}

export function AllowBots() {
  return (
    <Check
      label={t("find.bots")}
      value={!refusesBots.value}
      onChange={(allowed) => {
        refusesBots.value = allowed ? "" : "yes";
      }}
    />
  );
}

export function FindGame({ onClose }: { onClose: () => void }) {
  const { seats, seconds, rated } = choices.value;
  const { minSeats, maxSeats } = editionOf("");
  const act = useAction();

  function find() {
    const wish = { setup: { seats }, timeLimit: { seconds: BigInt(seconds) }, rated };
    return makeTable(["find", choices.value], async (requestId) => {
      const request = { ...wish, ...asSeeker(), requestId, entropy: randomText() };
      return { game: (await lobbyService.findGame(request)).game, inviteCode: "" };
    });
  }

  return (
    <Dialog title={t("find")} onClose={onClose}>
      <form class="stack" onSubmit={act(find)}>
        <p>{t("find.about")}</p>
        <NameField />
        <Pace seconds={seconds} live={LIVE} onChange={(seconds) => set({ seconds })} />
        <p class="hint">{t("trait.clock", { time: duration(seconds) })}</p>
        <Select
          label={t("new.seats")}
          value={seats}
          onChange={(seats) => set({ seats })}
          options={counts(minSeats, maxSeats)}
        />
        <Check label={t("trait.rated")} value={rated} onChange={(rated) => set({ rated })} />
        <AllowBots />
        <Submit label={t("find")} />
      </form>
    </Dialog>
  );
}

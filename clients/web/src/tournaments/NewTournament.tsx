import { useMemo, useState } from "preact/hooks";
import { randomText, tournamentService } from "../api";
import { catalog, editionOf, withId } from "../catalog";
import { ensurePlayer } from "../player";
import { NameField } from "../players/NameField";
import { duration, t } from "../text";
import { Check, Input, numbers, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import { tournamentLink } from "./service";

const MOST_ROUNDS = 20;
const TIME_LIMITS = [15, 30, 60, 120, 300, 3600, 86400, 3 * 86400];
const BREAKS = [60, 300, 900, 3600, 86400, 7 * 86400];
const RANDOM = "*random";
const USUAL = {
  name: "",
  rounds: 3,
  edition: "",
  seats: 4,
  preset: "",
  seconds: 60,
  roundBreak: 60,
  playing: true,
  private: false,
  rated: false,
};

const counts = (from: number, to: number) => numbers(from, to).map((n) => [n, `${n}`] as const);
const times = (all: number[]) => all.map((seconds) => [seconds, duration(seconds)] as const);

export function NewTournament({ onClose }: { onClose: () => void }) {
  const [form, setForm] = useState(USUAL);
  // Sending the same form again, as after an outage, makes no second tournament.
  const requestId = useMemo(randomText, [form]);
  const act = useAction();
  const edition = editionOf(form.edition);
  const seats = Math.min(form.seats, edition.maxSeats);
  const cards = edition.presets[0] ? form.preset || edition.presets[0].id : "";

  function field<Key extends keyof typeof USUAL>(key: Key) {
    const onChange = (value: (typeof USUAL)[Key]) => setForm((old) => ({ ...old, [key]: value }));
    return { value: form[key], onChange };
  }

  async function create() {
    await ensurePlayer();
    const preset = withId(edition.presets, cards)?.id;
    const { tournament } = await tournamentService.createTournament({
      requestId,
      name: form.name,
      rounds: form.rounds,
      setup: { edition: edition.id, seats, preset, random: cards === RANDOM },
      timeLimit: { seconds: BigInt(form.seconds) },
      roundBreak: { seconds: BigInt(form.roundBreak) },
      private: form.private,
      rated: form.rated,
    });
    if (!tournament) return;
    if (form.playing) await tournamentService.joinTournament({ tournamentId: tournament.id });
    location.hash = tournamentLink(tournament.id, tournament.inviteCode);
  }

  return (
    <Dialog title={t("tournament.new")} onClose={onClose}>
      <form class="stack" onSubmit={act(create)}>
        <NameField />
        <Input label={t("tournament.name")} {...field("name")} />
        <div class="fields">
          <Select
            label={t("tournament.rounds")}
            {...field("rounds")}
            options={counts(1, MOST_ROUNDS)}
          />
          <Select
            label={t("new.seats")}
            {...field("seats")}
            value={seats}
            options={counts(edition.minSeats, edition.maxSeats)}
          />
          <Select label={t("new.clock")} {...field("seconds")} options={times(TIME_LIMITS)} />
          <Select
            label={t("tournament.break")}
            {...field("roundBreak")}
            options={[[0, t("tournament.no_break")], ...times(BREAKS)]}
          />
          <Select
            label={t("edition")}
            {...field("edition")}
            value={edition.id}
            options={catalog.value.editions.map((each) => [each.id, each.name])}
          />
          {cards && (
            <Select
              label={t("new.cards")}
              {...field("preset")}
              value={cards}
              options={[
                ...edition.presets.map((each) => [each.id, each.name] as const),
                [RANDOM, t("new.random")],
              ]}
            />
          )}
        </div>
        <Check label={t("tournament.playing")} {...field("playing")} />
        <Check label={t("tournament.private")} {...field("private")} />
        <Check label={t("tournament.rated")} {...field("rated")} />
        <button type="submit" class="button primary">
          {t("tournament.create")}
        </button>
      </form>
    </Dialog>
  );
}

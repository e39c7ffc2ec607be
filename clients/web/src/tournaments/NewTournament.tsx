import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { useState } from "preact/hooks";
import { tournamentService } from "../api";
import { catalog, editionOf, withId } from "../catalog";
import { makeOnce, RANDOM, TIME_LIMITS } from "../lobby/newGame";
import { NameField } from "../players/NameField";
import { tournamentLink } from "../route";
import { t } from "../text";
import { Check, counts, Input, named, Select, times } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Submit } from "../ui/forms";
import { useAction } from "../ui/notice";

const MOST_ROUNDS = 20;
const BREAKS = [60, 300, 900, 3600, 86400, 7 * 86400];
const USUAL = {
  name: "",
  rounds: 3,
  edition: "",
  seats: 4,
  preset: "",
  seconds: 60,
  roundBreak: 60,
  start: "",
  finalTable: false,
  playing: true,
  private: false,
  rated: false,
};

export function NewTournament({ onClose }: { onClose: () => void }) {
  const [form, setForm] = useState(USUAL);
  const act = useAction();
  const edition = editionOf(form.edition);
  const seats = Math.min(form.seats, edition.maxSeats);
  const cards = edition.presets[0] ? form.preset || edition.presets[0].id : "";

  function field<Key extends keyof typeof USUAL>(key: Key) {
    const onChange = (value: (typeof USUAL)[Key]) => setForm((old) => ({ ...old, [key]: value }));
    return { value: form[key], onChange };
  }

  async function create() {
    const preset = withId(edition.presets, cards)?.id;
    const wish = {
      name: form.name,
      rounds: form.rounds,
      setup: { edition: edition.id, seats, preset, random: cards === RANDOM },
      timeLimit: { seconds: BigInt(form.seconds) },
      roundBreak: { seconds: BigInt(form.roundBreak) },
      startTime: form.start ? timestampFromDate(new Date(form.start)) : undefined,
      finalTable: form.finalTable,
      private: form.private,
      rated: form.rated,
    };
    const tournament = await makeOnce(form, async (requestId) => {
      const { tournament } = await tournamentService.createTournament({ ...wish, requestId });
      if (form.playing) await tournamentService.joinTournament({ tournamentId: tournament?.id });
      return tournament;
    });
    if (tournament) location.hash = tournamentLink(tournament.id, tournament.inviteCode);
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
            options={named(catalog.value.editions)}
          />
          {cards && (
            <Select
              label={t("new.cards")}
              {...field("preset")}
              value={cards}
              options={[...named(edition.presets), [RANDOM, t("new.random")]]}
            />
          )}
        </div>
        <Input
          optional
          type="datetime-local"
          label={t("tournament.start_time")}
          {...field("start")}
        />
        <Check label={t("tournament.final_table")} {...field("finalTable")} />
        <Check label={t("tournament.playing")} {...field("playing")} />
        <Check label={t("tournament.private")} {...field("private")} />
        <Check label={t("tournament.rated")} {...field("rated")} />
        <Submit label={t("tournament.create")} />
      </form>
    </Dialog>
  );
}

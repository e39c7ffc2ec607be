import { useEffect, useMemo, useState } from "preact/hooks";
import { lobbyService, randomText } from "../api";
import { Cards } from "../cards/Card";
import { CardSheet } from "../cards/CardSheet";
import { catalog, EditionContext, editionOf, withId } from "../catalog";
import { duration, t } from "../text";
import { Check, numbers, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import { CustomCards } from "./CustomCards";
import { NameField } from "./NameField";
import { makeTable } from "./newGame";

const TIME_LIMITS = [15, 30, 60, 120, 300, 3600, 86400, 3 * 86400];
const [RANDOM, CUSTOM] = ["*random", "*custom"];

const DEFAULTS = {
  edition: "",
  seats: 4,
  preset: "",
  cast: [] as string[],
  uniques: [] as string[],
  rankNine: false,
  citySize: 0,
  seconds: 0,
  fastBots: false,
  private: false,
};

export function NewTable({ onClose }: { onClose: () => void }) {
  const [form, setForm] = useState(DEFAULTS);
  const set = (change: Partial<typeof form>) => setForm({ ...form, ...change });
  const act = useAction();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);
  const edition = editionOf(form.edition);
  const choice = form.preset || edition.presets[0]?.id || "";
  const preset = withId(edition.presets, choice);
  const seats = Math.min(form.seats, edition.maxSeats);

  function choose(id: string) {
    const start = preset ?? edition.presets[0];
    // Rank 9 starts empty, as most numbers of seats can do without it.
    set({ preset: id, cast: start?.cast.slice(0, -1), uniques: start?.uniques });
  }

  function create() {
    const cards =
      choice === CUSTOM
        ? { cast: form.cast, uniques: form.uniques }
        : { preset: preset?.id, random: choice === RANDOM, rankNine: form.rankNine };
    const request = {
      origin: {
        case: "setup" as const,
        value: { edition: edition.id, seats, citySize: form.citySize, ...cards },
      },
      options: {
        private: form.private,
        timeLimit: form.seconds ? { seconds: BigInt(form.seconds) } : undefined,
        botPace: form.fastBots ? {} : undefined,
        entropy: randomText(),
      },
    };
    return makeTable(form, (requestId) =>
      lobbyService.createGame({ ...request, requestId }, closing),
    );
  }

  return (
    <EditionContext value={edition.id}>
      <Dialog title={t("lobby.create")} onClose={onClose} wide>
        <form class="stack new-table" onSubmit={act(create)}>
          <NameField />
          <div class="fields">
            <Select
              label={t("edition")}
              value={edition.id}
              onChange={(id) => set({ edition: id, preset: "", rankNine: false })}
              options={catalog.value.editions.map((each) => [each.id, each.name])}
            />
            <Select
              label={t("new.seats")}
              value={seats}
              onChange={(seats) => set({ seats })}
              options={numbers(edition.minSeats, edition.maxSeats).map((count) => [
                count,
                `${count}`,
              ])}
            />
            <Select
              label={t("new.clock")}
              value={form.seconds}
              onChange={(seconds) => set({ seconds })}
              options={[
                [0, t("new.no_limit")],
                ...TIME_LIMITS.map((seconds) => [seconds, duration(seconds)] as const),
              ]}
            />
            <Select
              label={t("new.city_size")}
              value={form.citySize}
              onChange={(citySize) => set({ citySize })}
              options={[
                [0, t("new.by_rules")],
                [7, "7"],
                [8, "8"],
              ]}
            />
          </div>
          {choice && (
            <Select
              label={t("new.cards")}
              value={choice}
              onChange={choose}
              options={[
                ...edition.presets.map((each) => [each.id, each.name] as const),
                [RANDOM, t("new.random")],
                [CUSTOM, t("new.custom")],
              ]}
            />
          )}
          {choice === CUSTOM ? (
            <CustomCards cast={form.cast} uniques={form.uniques} onChange={set} />
          ) : (
            choice !== RANDOM && (
              <Cards
                label={t("characters")}
                ids={preset?.cast ?? edition.characters.map((card) => card.id)}
              />
            )
          )}
          {preset && <p class="hint">{t("new.adapted")}</p>}
          {choice && choice !== CUSTOM && (
            <Check
              label={t("new.rank_nine")}
              value={form.rankNine}
              onChange={(rankNine) => set({ rankNine })}
            />
          )}
          <Check
            label={t("new.fast_bots")}
            value={form.fastBots}
            onChange={(fastBots) => set({ fastBots })}
          />
          <Check
            label={t("new.private")}
            value={form.private}
            onChange={(hidden) => set({ private: hidden })}
          />
          <div class="buttons">
            <button type="submit" class="button primary">
              {t("new.create")}
            </button>
          </div>
        </form>
      </Dialog>
      <CardSheet />
    </EditionContext>
  );
}

import { signal } from "@preact/signals";
import { lobbyService, randomText } from "../api";
import { CardSheet } from "../cards/CardSheet";
import { catalog, EditionContext, editionOf, withId } from "../catalog";
import { NameField } from "../players/NameField";
import { t } from "../text";
import { Check, counts, named, Select, times } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/notice";
import { CustomCards } from "./CustomCards";
import { makeTable, RANDOM, TIME_LIMITS } from "./newGame";
import { isSlow, Pace } from "./Pace";
import { SetupPreview, usePreview } from "./SetupPreview";

const USUAL_TIME_LIMIT = 60;
const CUSTOM = "*custom";

/** The host's choices, which outlast the dialog. */
const choices = signal({
  edition: "",
  seats: 4,
  preset: "",
  /** The host's own cards, once they have changed any. */
  custom: undefined as { cast: string[]; uniques: string[] } | undefined,
  /** The preset that those start from. */
  lastPreset: "",
  rankNine: false,
  citySize: 0,
  seconds: 0,
  fastBots: false,
  private: false,
  rated: false,
});

function set(change: Partial<typeof choices.value>) {
  choices.value = { ...choices.value, ...change };
}

export function NewTable({ onClose }: { onClose: () => void }) {
  const form = choices.value;
  const act = useAction();

  const edition = editionOf(form.edition);
  const [usual] = edition.presets;
  const choice = usual ? form.preset || usual.id : "";
  const seats = Math.min(form.seats, edition.maxSeats);
  const model = withId(edition.presets, form.lastPreset) ?? usual;
  // Rank 9 starts empty, as most numbers of seats can do without it.
  const custom = form.custom ?? {
    cast: model?.cast.slice(0, -1) ?? [],
    uniques: model?.uniques ?? [],
  };
  const cards =
    choice === CUSTOM
      ? custom
      : {
          preset: withId(edition.presets, choice)?.id,
          random: choice === RANDOM,
          rankNine: !!usual && form.rankNine,
        };
  const setup = { edition: edition.id, seats, citySize: form.citySize, ...cards };
  const preview = usePreview(setup);
  const tally = { count: custom.uniques.length, wanted: usual?.uniques.length ?? 0 };
  // To the server, no unique districts means the usual ones.
  const miscounted = choice === CUSTOM && tally.count !== tally.wanted;
  const fault = preview.stale || miscounted ? undefined : preview.fault;

  function create() {
    const options = {
      private: form.private,
      rated: form.rated,
      timeLimit: form.seconds ? { seconds: BigInt(form.seconds) } : undefined,
      // The host of a slow game is not there to start it when the last friend arrives.
      startWhenFull: isSlow(form.seconds),
      botPace: form.fastBots ? {} : undefined,
      entropy: randomText(),
    };
    const origin = { case: "setup" as const, value: setup };
    return makeTable(form, (requestId) => lobbyService.createGame({ requestId, origin, options }));
  }

  return (
    <EditionContext value={edition.id}>
      <Dialog title={t("lobby.create")} onClose={onClose} wide>
        <form class="stack new-table" onSubmit={act(create)}>
          <NameField />
          <Pace
            seconds={form.seconds}
            live={form.rated ? USUAL_TIME_LIMIT : 0}
            onChange={(seconds) => set({ seconds })}
          />
          <div class="fields">
            <Select
              label={t("edition")}
              value={edition.id}
              onChange={(id) => set({ edition: id })}
              options={named(catalog.value.editions)}
            />
            <Select
              label={t("new.seats")}
              value={seats}
              onChange={(seats) => set({ seats })}
              options={counts(edition.minSeats, edition.maxSeats)}
            />
            <Select
              label={t("new.clock")}
              value={form.seconds}
              onChange={(seconds) => set({ seconds, rated: form.rated && seconds > 0 })}
              options={[[0, t("new.no_limit")], ...times(TIME_LIMITS)]}
            />
            <Select
              label={t("new.city_size")}
              value={form.citySize}
              onChange={(citySize) => set({ citySize })}
              options={[[0, t("new.by_rules")], ...counts(7, 8)]}
            />
          </div>
          {choice && (
            <Select
              label={t("new.cards")}
              value={choice}
              onChange={(id) =>
                set({ preset: id, lastPreset: withId(edition.presets, id)?.id ?? form.lastPreset })
              }
              options={[
                ...named(edition.presets),
                [RANDOM, t("new.random")],
                [CUSTOM, t("new.custom")],
              ]}
            />
          )}
          {choice === CUSTOM ? (
            <CustomCards
              {...custom}
              onChange={(change) => set({ custom: { ...custom, ...change } })}
            />
          ) : (
            <SetupPreview {...preview} />
          )}
          {choice &&
            choice !== CUSTOM &&
            (preview.played?.rankNineOptional || (form.rankNine && preview.fault)) && (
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
          <Check
            label={t("new.rated")}
            value={form.rated}
            onChange={(rated) => set({ rated, seconds: form.seconds || USUAL_TIME_LIMIT })}
          />
          <div class="buttons verdict">
            <div role="status">
              {choice === CUSTOM && (
                <p class={miscounted ? "fault" : undefined}>{t("new.uniques", tally)}</p>
              )}
              {fault && <p class="fault">{fault}</p>}
            </div>
            <button type="submit" class="button primary" disabled={miscounted || !!fault}>
              {t("new.create")}
            </button>
          </div>
        </form>
      </Dialog>
      <CardSheet />
    </EditionContext>
  );
}

/** A game's updates, as a replay shows them. */
import { replayService } from "../api";
import type { View } from "../gen/citadels/v1/board_pb";
import type { Game, Update } from "../gen/citadels/v1/table_pb";
import type { Address } from "../table/LiveGame";
import { language } from "../text";

/** An update of a game that has started. */
export type Frame = Update & { game: Game; view: View };

export type Eyes = "open" | "spectator" | number;

/** The point of view that an address names. Anything else is the usual one. */
export const eyesFrom = (text: string | null): Eyes =>
  text === "spectator" ? text : /^[1-9]$/.test(text ?? "") ? Number(text) : "open";

async function read(address: Address, eyes: Eyes, signal: AbortSignal): Promise<Frame[]> {
  const kind =
    typeof eyes === "number"
      ? ({ case: "seat", value: eyes } as const)
      : ({ case: eyes, value: true } as const);
  const request = { ...address, perspective: { kind }, language: language.peek() };
  const updates: (Update | undefined)[] = [];
  for await (const { update } of replayService.replayGame(request, { signal }))
    updates.push(update);
  return updates.filter((update): update is Frame => !!update?.view);
}

/** Lays the characters on offer before the seat that must choose, as drawn cards are. */
function layOutChoices({ prompt, secrets }: View, offers = prompt?.offers) {
  const chooser = secrets.find(({ seat }) => seat === prompt?.seat);
  if (chooser && (prompt?.kind === "pick" || prompt?.kind === "set_aside"))
    chooser.drawn = offers?.map(({ move }) => move?.character ?? "") ?? [];
}

export async function load(address: Address, eyes: Eyes, signal: AbortSignal): Promise<Frame[]> {
  const frames = await read(address, eyes, signal);
  // A seat gets no offers while a bot holds it, but the open view has them.
  const held = frames.some(({ view }) => view.prompt?.seat === eyes && !view.prompt.offers.length);
  const ended = !!frames.at(-1)?.game.endReason;
  const open = held && ended ? await read(address, "open", signal) : [];
  for (const [index, { view }] of frames.entries())
    layOutChoices(view, open[index]?.view.prompt?.offers);
  return frames;
}

/** A frame with no secret in it, to show until another point of view has come. */
export const concealed = (frame: Frame): Frame => ({
  ...frame,
  seat: 0,
  facts: [],
  earlierFacts: [],
  view: { ...frame.view, secrets: [], deck: [] },
});

/** The index of each round's first frame. */
export const roundStarts = (frames: Frame[]) =>
  frames.flatMap((frame, index) =>
    frame.view.round === frames[index - 1]?.view.round ? [] : [index],
  );

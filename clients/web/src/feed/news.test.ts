import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { PlayerGameSchema } from "../gen/citadels/v1/feed_pb";
import { GameOrigin, type GameSchema, GameState } from "../gen/citadels/v1/table_pb";
import { happened, type Item, waiting } from "./news";

type Game = Omit<MessageInitShape<typeof GameSchema>, "$typeName" | "$unknown">;
const own = (game: Game, rest = {}) =>
  create(PlayerGameSchema, { seat: 1, game: { id: "g", seats: [{}], ...game }, ...rest });
const open = { state: GameState.OPEN };
const running = { state: GameState.RUNNING };
const kinds = (items: Item[]) => items.map(({ kind }) => kind);

test("a tournament's table waits for its entrant, unless a bot has the seat", () => {
  const table = { ...running, tournamentId: "cup" };
  expect(kinds(waiting([own(table)]))).toEqual(["round"]);
  expect(waiting([own({ ...table, seats: [{ bot: "greedy" }] }), own(running)])).toEqual([]);
});

test("a move is urgent on a short clock, and not with a day for it", () => {
  const asked = (seconds: bigint) =>
    own({ ...running, timeLimit: { seconds } }, { myMove: true, deadline: { seconds: 9n } });
  expect(kinds(waiting([asked(60n), asked(86400n)]))).toEqual(["move"]);
});

test.each([
  ["started", own(open), own(running)],
  ["held", own(running), own({ ...running, seats: [{ bot: "greedy" }] })],
  ["over", own(running), undefined],
  ["unseated", own(open), undefined],
  ["uninvited", own(open, { seat: 0, invited: true }), undefined],
  [undefined, own({ ...open, origin: GameOrigin.MATCHED }), undefined],
  [undefined, own(running), own(running)],
])("a change is told as %s", (kind, before, now) => {
  expect(kinds(happened([before], now ? [now] : []))).toEqual(kind ? [kind] : []);
});

test("a declined invitation is told once, and a withdrawn one never", () => {
  const seats = ["Bo", "Cy"].map((name) => ({ invitedId: name, invitedName: name }));
  const after = own(open, { declinedIds: ["Cy"] });
  expect(happened([own({ ...open, seats })], [after])).toMatchObject([{ name: "Cy" }]);
  expect(happened([after], [after])).toEqual([]);
});

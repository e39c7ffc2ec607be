import { create } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { beforeEach, expect, test, vi } from "vitest";
import { gameService } from "../api";
import { MoveSchema } from "../gen/citadels/v1/board_pb";
import { MakeMoveResponseSchema } from "../gen/citadels/v1/game_pb";
import { UpdateSchema } from "../gen/citadels/v1/table_pb";
import { textsLoaded } from "../text";
import { notice } from "../ui/notice";
import { Outbox } from "./Outbox";

const asked = create(UpdateSchema, { gameId: "g", revision: 7, view: { prompt: { revision: 6 } } });
const made = create(MakeMoveResponseSchema, { update: { revision: 8 } });
const move = create(MoveSchema, { verb: "take_gold" });
const makeMove = vi.spyOn(gameService, "makeMove");

beforeEach(() => {
  sessionStorage.clear();
  makeMove.mockReset().mockReturnValue(new Promise(() => {}));
  return textsLoaded;
});

test("a prompt gets one answer, however often it is pressed", () => {
  const outbox = new Outbox("g", () => {});
  outbox.send(asked, move, "Take 2 gold");
  outbox.send(asked, create(MoveSchema, { verb: "draw" }), "Draw");
  expect(makeMove).toHaveBeenCalledOnce();
  expect(outbox.queued.value?.label).toBe("Take 2 gold");
});

test("an unanswered move is sent again after a reload, until it is answered", async () => {
  new Outbox("g", () => {}).send(asked, move, "Take 2 gold");
  makeMove.mockResolvedValue(made);
  const onMade = vi.fn();
  new Outbox("another", onMade);
  new Outbox("g", onMade);
  await vi.waitFor(() => expect(onMade).toHaveBeenCalledExactlyOnceWith(made.update));
  new Outbox("g", onMade);
  const [first, second, ...more] = makeMove.mock.calls;
  expect([second?.[0], more]).toEqual([first?.[0], []]);
});

test("a refused move is named with the reason, and leaves the outbox", async () => {
  const headers = { "citadels-reason": "NOT_ON_OFFER" };
  makeMove.mockRejectedValue(new ConnectError("Too dear.", Code.FailedPrecondition, headers));
  const outbox = new Outbox("g", () => {});
  outbox.send(asked, move, "Take 2 gold");
  await vi.waitFor(() => expect(outbox.queued.value).toBeUndefined());
  expect(notice.value).toMatch(/Take 2 gold.*Too dear/);
  expect(sessionStorage).toHaveLength(0);
});

import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { PlayerGame } from "../gen/citadels/v1/feed_pb";

const NEVER = Number.MAX_SAFE_INTEGER;
const rank = (own: PlayerGame) => (own.myMove ? 0 : own.invited ? 1 : 2);
const deadlineOf = (own: PlayerGame) => (own.deadline ? timestampMs(own.deadline) : NEVER);
const createdAt = ({ game }: PlayerGame) => (game?.createTime ? timestampMs(game.createTime) : 0);

/** My moves, with the least time left first; then offers; then the rest, newest first. */
export const byUrgency = (one: PlayerGame, other: PlayerGame) =>
  rank(one) - rank(other) ||
  deadlineOf(one) - deadlineOf(other) ||
  createdAt(other) - createdAt(one);

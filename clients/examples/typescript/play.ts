// Plays a whole game against bots, then replays it. Usage: npm start -- [HOST:PORT]

import { randomInt, randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { CreateGameResponse__Output as Created } from "./generated/citadels/v1/CreateGameResponse.js";
import type { CreatePlayerResponse__Output as Player } from "./generated/citadels/v1/CreatePlayerResponse.js";
import type { ReplayGameResponse__Output as Replayed } from "./generated/citadels/v1/ReplayGameResponse.js";
import type { WatchGameResponse__Output as Watched } from "./generated/citadels/v1/WatchGameResponse.js";
import type { ProtoGrpcType as Games } from "./generated/game.js";
import type { ProtoGrpcType as Lobby } from "./generated/lobby.js";
import type { ProtoGrpcType as Replays } from "./generated/replay.js";

const definition = loadSync(
  ["lobby", "game", "replay"].map((name) => `citadels/v1/${name}.proto`),
  { includeDirs: [fileURLToPath(new URL("../../../../proto", import.meta.url))], defaults: true },
);
const api = (grpc.loadPackageDefinition(definition) as unknown as Lobby & Games & Replays).citadels
  .v1;

const address = process.argv[2] ?? "localhost:50051";
const lobby = new api.LobbyService(address, grpc.credentials.createInsecure());
const games = new api.GameService(address, grpc.credentials.createInsecure());
const replays = new api.ReplayService(address, grpc.credentials.createInsecure());

/** A call of grpc-js, as a promise. */
const call = <T>(start: (done: grpc.requestCallback<T>) => void) =>
  new Promise<T>((resolve, reject) =>
    start((error, response) => (response ? resolve(response) : reject(error))),
  );

const { token } = await call<Player>((done) => lobby.createPlayer({ name: "TypeScript" }, done));
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${token}`);

const options = { bots: ["greedy", "greedy", "greedy"], startWhenFull: true, botPace: {} };
const { game } = await call<Created>((done) =>
  lobby.createGame({ requestId: randomUUID(), setup: { seats: 4 }, options }, metadata, done),
);
const gameId = game?.id ?? "";
metadata.set("citadels-game", gameId); // lets a proxy keep the game on one node

// Only the seat that must answer is sent offers, and every offer is legal.
let answered = 0;
for await (const { update } of games.watchGame({ gameId }, metadata) as AsyncIterable<Watched>) {
  const prompt = update?.view?.prompt;
  if (!prompt?.offers.length || prompt.revision <= answered) continue;
  answered = prompt.revision;
  const offer = prompt.offers[randomInt(prompt.offers.length)];
  const move = { ...offer.move, items: offer.blank?.candidates.slice(0, offer.blank.min) };
  await call((done) => games.makeMove({ gameId, promptRevision: answered, move }, metadata, done));
}

let revision: number | undefined;
const replay: AsyncIterable<Replayed> = replays.replayGame({ gameId, perspective: { open: true } });
for await (const { update } of replay) {
  revision = update?.revision;
  for (const fact of update?.facts ?? []) console.log(fact.text);
}
console.log(`Game ${gameId} ended at revision ${revision}.`);

// node load.js PORT MATCHES: seats four players in each match, on a socket each, and prints "ready".
// For each number that it then reads, it makes that many moves in every match, and prints "done".
const readline = require("node:readline");
const { io } = require("socket.io-client");

const SEATS = ["0", "1", "2", "3"];
const [port, count] = process.argv.slice(2).map(Number);
const site = `http://127.0.0.1:${port}`;

async function post(path, body) {
  const headers = { "content-type": "application/json", connection: "close" };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  return (await fetch(`${site}/games/toy/${path}`, request)).json();
}

class Seat {
  constructor(matchID, playerID, credentials) {
    Object.assign(this, { matchID, playerID, credentials, state: null, changed: () => {} });
    const show = (state) => {
      this.state = state;
      this.changed();
    };
    this.socket = io(`${site}/toy`, { transports: ["websocket"], forceNew: true, reconnection: false });
    this.socket.on("connect", () => this.socket.emit("sync", matchID, playerID, credentials, SEATS.length));
    this.socket.on("sync", (_, synced) => show(synced.state));
    this.socket.on("update", (_, state) => show(state));
  }

  async reach(stateID) {
    while (!(this.state?._stateID >= stateID)) await new Promise((resolve) => (this.changed = resolve));
  }

  /** Returns the state after the move. */
  async move(stateID) {
    const { matchID, playerID, credentials } = this;
    await this.reach(stateID);
    const payload = { type: "act", args: ["x"], playerID, credentials };
    this.socket.emit("update", { type: "MAKE_MOVE", payload }, stateID, matchID, playerID);
    await this.reach(stateID + 1);
    return this.state;
  }
}

async function play(seats, moves) {
  let state = seats[0].state;
  for (let made = 0; made < moves; made++) state = await seats[state.ctx.currentPlayer].move(state._stateID);
  await Promise.all(seats.map((seat) => seat.reach(state._stateID)));
}

async function main() {
  const matches = [];
  while (matches.length < count) {
    const { matchID } = await post("create", { numPlayers: SEATS.length });
    // All join before any connects: a connection rewrites the match's players, and can undo a join.
    const joined = [];
    for (const playerID of SEATS) joined.push(await post(`${matchID}/join`, { playerID, playerName: playerID }));
    const seats = SEATS.map((playerID) => new Seat(matchID, playerID, joined[playerID].playerCredentials));
    await Promise.all(seats.map((seat) => seat.reach(0)));
    matches.push(seats);
  }
  console.log("ready");
  for await (const moves of readline.createInterface({ input: process.stdin })) {
    await Promise.all(matches.map((seats) => play(seats, Number(moves))));
    console.log("done");
  }
  process.exit(0);
}

main();

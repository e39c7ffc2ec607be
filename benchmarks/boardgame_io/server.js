// node server.js HOST PORT USER DATABASE: boardgame.io on that PostgreSQL. Prints its own port.
const { Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");
const { game } = require("./game");

const [host, port, username, database] = process.argv.slice(2);
const db = new PostgresStore({ host, port, username, database, logging: false, pool: { max: 10 } });

Server({ games: [game], db, origins: [] })
  .run({ port: { port: 0, host: "127.0.0.1" } })
  .then(({ appServer }) => console.log(appServer.address().port));

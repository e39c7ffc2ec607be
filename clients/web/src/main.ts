/** The first script. It is small, so that the reader's texts load alongside the app. */
import "@fontsource/alegreya/latin-700.css";
import "@fontsource/source-sans-3/latin-400.css";
import "@fontsource/source-sans-3/latin-700.css";
import "./styles/base.css";
import "./styles/cards.css";
import "./styles/header.css";
import "./styles/lists.css";
import "./styles/lobby.css";
import "./styles/table.css";
import "./styles/dock.css";
import "./styles/replay.css";
import { embedded } from "./embed/embedded";
import { textsLoaded } from "./text";

const app = embedded ? import("./embed/Embed") : import("./App");
Promise.all([app, textsLoaded]).then(([{ start }]) => start());

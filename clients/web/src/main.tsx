import { render } from "preact";
import { App } from "./App";
import "@fontsource/alegreya/latin-700.css";
import "@fontsource/source-sans-3/latin-400.css";
import "@fontsource/source-sans-3/latin-700.css";
import "./styles/base.css";
import "./styles/cards.css";
import "./styles/lobby.css";
import "./styles/table.css";
import "./styles/dock.css";
import "./styles/replay.css";

render(<App />, document.getElementById("app") as HTMLElement);

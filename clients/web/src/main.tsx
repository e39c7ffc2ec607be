import { render } from "preact";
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
// After the shared styles, so that those which a page imports override them.
import { App } from "./App";

render(<App />, document.getElementById("app") as HTMLElement);

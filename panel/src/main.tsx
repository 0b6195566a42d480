import { render } from "preact";
import { sendEndings } from "./lib/api";
import { ignoreDoubleClicks } from "./lib/clicks";
import { App } from "./shell/App";
import "./styles/index.css";

ignoreDoubleClicks();
void sendEndings();
render(<App />, document.body);

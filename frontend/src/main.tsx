import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./forms/forms.css";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { connect } from "./app/connection";
import { set } from "./app/session";
import { followTheme } from "./app/theme";
import { listenForKeys } from "./commands/commands";
import { attach } from "./composer/draft";
import { bridge, findMode, fitWindowTo, onDrop } from "./host/host";
import { startMainWindow } from "./main/navigation";
import { startOverlay } from "./overlay/resume";

// The window stays hidden until it is drawn, so it never shows before it can take a key.
async function start(root: HTMLElement): Promise<void> {
  const mode = await findMode();
  set({ mode });
  document.documentElement.classList.add(`${mode}-window`, bridge ? "desktop" : "browser");
  onDrop(attach);
  listenForKeys();
  await connect(mode === "overlay" ? startOverlay : startMainWindow);
  followTheme();
  flushSync(() => createRoot(root).render(<App />));
  if (mode === "overlay") fitWindowTo(root);
  else void bridge?.Ready();
}

void start(document.body.appendChild(Object.assign(document.createElement("div"), { id: "root" })));

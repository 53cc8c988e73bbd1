import "./app/base.css";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { start } from "./app/session";
import { connectWindow } from "./host/host";

// The window stays hidden until it is connected, so it never shows before it can take a key.
void start().then(() => {
  const root = document.getElementById("root");
  if (!root) return;
  flushSync(() => createRoot(root).render(<App />));
  connectWindow(root);
});

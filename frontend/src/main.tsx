import "./app/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { start } from "./app/session";
import { connectWindow } from "./host/host";

const root = document.getElementById("root");
if (root) {
  connectWindow(root);
  createRoot(root).render(<App />);
  void start();
}

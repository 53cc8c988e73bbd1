import "../setup/setup.css";
import type { ReactNode } from "react";
import { show } from "./session";

/** A view that takes the chat's place until it is closed. */
export function Page({ title, close, children }: { title: string; close: string; children: ReactNode }) {
  return (
    <div className="setup">
      <header>
        <h1>{title}</h1>
        <button type="button" className="button" onClick={() => show("chat")}>
          {close}
        </button>
      </header>
      {children}
    </div>
  );
}

import "./settings.css";
import { ArrowLeft } from "lucide-react";
import { Problem } from "../app/Problem";
import { set, useSession } from "../app/session";
import { showSettings } from "../main/navigation";
import { tabs } from "./tabs";

export function SettingsPage({ tab }: { tab: string }) {
  const current = tabs.find(({ id }) => id === tab) ?? tabs[0];
  const picking = useSession((session) => session.picker !== undefined);
  const readable = useSession((session) => session.settings !== undefined);
  return (
    <>
      <nav className="sidebar tabs" aria-label="Settings">
        <button
          type="button"
          className="side-item muted"
          aria-label="Back to chats"
          onClick={() => set({ page: undefined, problem: "" })}
        >
          <ArrowLeft /> <span>Back to chats</span>
        </button>
        {tabs.map(({ id, title, icon: Icon }) => (
          <button
            key={id}
            type="button"
            className="side-item"
            aria-label={title}
            title={title}
            aria-current={id === current.id}
            onClick={() => showSettings(id)}
          >
            <Icon /> <span>{title}</span>
          </button>
        ))}
      </nav>
      <main className="pane">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div key={current.id} className="settings" tabIndex={0}>
          <div>
            <h1>{current.title}</h1>
            {readable || current.withoutConfig ? (
              <current.Content />
            ) : (
              <p className="muted">These show again once config.json is mended.</p>
            )}
          </div>
        </div>
        <div className="dock">{!picking && <Problem />}</div>
      </main>
    </>
  );
}

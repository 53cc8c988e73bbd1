import "./welcome.css";
import { Calculator, FolderTree, HardDrive } from "lucide-react";
import { Logo } from "../app/Logo";
import { set, useHasDisplay, useSession } from "../app/session";
import { KeyCaps } from "../commands/KeyCaps";
import { setDraft } from "../composer/draft";

/** What the main window shows of a chat that has no message yet. */
export function Start() {
  return (
    <section className="welcome start" aria-label="Things to try">
      <div>
        <header>
          <Logo size={44} />
          <h2>What should we do?</h2>
        </header>
        <Examples />
        <HotkeyHint />
      </div>
    </section>
  );
}

const examples = [
  { icon: FolderTree, text: "Sort my Downloads into folders by type" },
  { icon: HardDrive, text: "What is taking the most room in my Documents?" },
  { icon: Calculator, text: "Total the amounts in the newest CSV in Downloads" },
];

/** An example goes to the draft, to be changed or sent. While waiting for a model, it stays there until one is ready. */
export function Examples({ waiting }: { waiting?: boolean }) {
  const draft = useSession((session) => waiting && session.draft);
  const choose = (text: string) => {
    setDraft(text);
    if (!waiting) set({ welcoming: false });
    document.querySelector<HTMLElement>(".composer textarea")?.focus();
  };
  return (
    <div className="examples">
      {examples.map(({ icon: Icon, text }) => (
        <button
          key={text}
          type="button"
          aria-pressed={waiting ? draft === text : undefined}
          onClick={() => choose(text)}
        >
          <Icon /> {text}
        </button>
      ))}
    </div>
  );
}

export function HotkeyHint() {
  const hotkey = useSession((session) => session.settings?.hotkey);
  const problem = useSession((session) => session.status?.hotkeyProblem);
  if (!useHasDisplay()) return null;
  if (problem || !hotkey) return <p className="hotkey-hint">{problem}</p>;
  return (
    <p className="hotkey-hint">
      Press <KeyCaps keys={hotkey} /> in any program to ask.
    </p>
  );
}

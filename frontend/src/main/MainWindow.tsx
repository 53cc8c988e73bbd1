import "./main.css";
import { History, PanelLeft } from "lucide-react";
import { useCallback } from "react";
import { Dialog } from "../app/Dialog";
import { IconButton } from "../app/IconButton";
import { Problem } from "../app/Problem";
import { gateway, set, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { ChangesPanel } from "../changes/ChangesPanel";
import { Jobs } from "../chat/Jobs";
import { StatusBar } from "../chat/StatusBar";
import { Transcript } from "../chat/Transcript";
import { runCommand } from "../commands/commands";
import { shortcut } from "../commands/keys";
import { Composer } from "../composer/Composer";
import { useSeeing } from "../inbox/useSeeing";
import { OpenPicker } from "../picker/OpenPicker";
import { SettingsPage } from "../settings/SettingsPage";
import { Start } from "../welcome/Start";
import { Welcome } from "../welcome/Welcome";
import { type Page, pages } from "./pages";
import { Sidebar } from "./Sidebar";

export function MainWindow() {
  const [kind, name = ""] = useSession((session) => session.page)?.split("/") ?? [];
  const picking = useSession((session) => session.picker !== undefined);
  const page = pages.find(({ id }) => id === kind);
  useSeeing();
  return (
    <div className="window">
      {kind === "settings" ? <SettingsPage tab={name} /> : page ? <Beside page={page} name={name} /> : <Chats />}
      {picking && (
        <Dialog label="Choose" className="picker-dialog" close={() => set({ picker: undefined, problem: "" })}>
          <OpenPicker />
        </Dialog>
      )}
    </div>
  );
}

function Beside({ page, name }: { page: Page; name: string }) {
  const sidebar = useSession((session) => session.sidebar);
  const picking = useSession((session) => session.picker !== undefined);
  return (
    <>
      {sidebar && <Sidebar />}
      <main className="pane">
        <header className="pane-header">
          <SidebarButton />
        </header>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div key={`${page.id}/${name}`} className="settings beside" tabIndex={0}>
          <div>
            <page.Content name={name} />
          </div>
        </div>
        <div className="dock">{!picking && <Problem />}</div>
      </main>
    </>
  );
}

const SidebarButton = () => (
  <IconButton
    icon={PanelLeft}
    label="Show or hide the sidebar"
    keys={shortcut("B")}
    onClick={() => runCommand("sidebar")}
  />
);

function Chats() {
  const sidebar = useSession((session) => session.sidebar);
  const changesPanel = useSession((session) => session.changesPanel);
  const welcoming = useSession((session) => session.welcoming && !session.chatId);
  return (
    <>
      {sidebar && <Sidebar />}
      <main className="pane">
        <Header />
        {welcoming ? <Welcome /> : <Conversation />}
      </main>
      {changesPanel && <ChangesPanel />}
    </>
  );
}

function Header() {
  const changesPanel = useSession((session) => session.changesPanel);
  const chatId = useSession((session) => session.chatId);
  const known = useSession((session) => session.chat.info?.title);
  const latest = useFetched(
    useCallback(async () => (chatId ? gateway.chat(chatId) : undefined), [chatId]),
    "chats",
  ).value;
  const title = latest?.id === chatId ? latest?.title : known;
  return (
    <header className="pane-header">
      <SidebarButton />
      <h1 className={title ? undefined : "unseen"}>
        <bdi>{title || "New chat"}</bdi>
      </h1>
      <span className="spacer" />
      <IconButton
        icon={History}
        label="Changes"
        keys={shortcut("J")}
        pressed={changesPanel}
        onClick={() => runCommand("changes")}
      />
    </header>
  );
}

function Conversation() {
  const chatId = useSession((session) => session.chatId);
  const started = useSession((session) => session.chat.entries.length > 0);
  const loading = useSession((session) => session.chatId && !session.chat.info);
  const picking = useSession((session) => session.picker !== undefined);
  return (
    <>
      {started ? <Transcript key={chatId} /> : loading ? <span className="spacer" /> : <Start />}
      <div className="dock">
        {!picking && <Problem />}
        <Jobs />
        <Composer />
        <StatusBar />
      </div>
    </>
  );
}

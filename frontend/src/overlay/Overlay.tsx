import "./overlay.css";
import { AppWindow, Pin, SquarePen } from "lucide-react";
import { IconButton } from "../app/IconButton";
import { Notice } from "../app/Notice";
import { Problem } from "../app/Problem";
import { useSession } from "../app/session";
import { newChat } from "../chat/actions";
import { Jobs } from "../chat/Jobs";
import { StatusBar } from "../chat/StatusBar";
import { Transcript } from "../chat/Transcript";
import { shortcut } from "../commands/keys";
import { Composer } from "../composer/Composer";
import { OpenPicker } from "../picker/OpenPicker";
import { Welcome } from "../welcome/Welcome";
import { moveToMainWindow, togglePin } from "./resume";

export function Overlay() {
  const picking = useSession((session) => session.picker !== undefined);
  const welcoming = useSession((session) => session.welcoming && !session.chatId);
  return <main className="overlay">{picking ? <OpenPicker /> : welcoming ? <Welcome /> : <OverlayChat />}</main>;
}

function OverlayChat() {
  const started = useSession((session) => session.chat.entries.length > 0);
  const pinned = useSession((session) => session.pinned);
  const hotkeyProblem = useSession((session) => session.status?.hotkeyProblem);
  const chatId = useSession((session) => session.chatId);
  return (
    <>
      <h1 className="unseen">OSagent</h1>
      {started && <Transcript key={chatId} />}
      <Problem />
      {!started && hotkeyProblem && <Notice tone="quiet">{hotkeyProblem}</Notice>}
      <Jobs />
      <Composer />
      <StatusBar>
        {started && <IconButton icon={SquarePen} label="New chat" keys={shortcut("N")} onClick={newChat} />}
        <IconButton icon={Pin} label="Pin on top" keys={shortcut("P")} pressed={pinned} onClick={togglePin} />
        <IconButton icon={AppWindow} label="Open in the main window" keys={shortcut("M")} onClick={moveToMainWindow} />
      </StatusBar>
    </>
  );
}

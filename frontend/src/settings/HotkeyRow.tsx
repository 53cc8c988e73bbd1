import { type KeyboardEvent, useState } from "react";
import { sentence } from "../app/Notice";
import { gateway, reasonOf, refresh, useSession } from "../app/session";
import { KeyCaps } from "../commands/KeyCaps";
import { isMac } from "../commands/keys";
import { hotkeyOf } from "./hotkey";
import { Row, useSetting } from "./rows";

export function HotkeyRow() {
  const hotkey = useSetting("hotkey");
  const standing = useSession((session) => session.status?.hotkeyProblem);
  const [recording, setRecording] = useState(false);
  const [refusal, setRefusal] = useState("");

  const record = async (event: KeyboardEvent) => {
    const keys = hotkeyOf(event.nativeEvent, isMac);
    if (!recording || keys === "Tab" || keys === "Shift+Tab") return;
    event.preventDefault();
    if (!keys) return;
    setRecording(false);
    if (keys === "Escape") return;
    await gateway.changeSettings({ hotkey: keys }).then(refresh, (error) => setRefusal(reasonOf(error)));
  };
  const problem = refusal || standing;
  const note = problem ? (
    <span className="warning" role="alert">
      {sentence(problem)}
    </span>
  ) : (
    "Shows and hides the overlay, from any program."
  );
  return (
    <Row label="Hotkey" note={note}>
      <button
        type="button"
        className="button recorder"
        aria-label={recording ? "Press the new hotkey" : `Change the hotkey, now ${hotkey}`}
        aria-pressed={recording}
        disabled={!hotkey}
        onClick={({ currentTarget }) => {
          currentTarget.focus(); // which a click does not do on a Mac
          setRefusal("");
          setRecording(true);
        }}
        onBlur={() => setRecording(false)}
        onKeyDown={record}
        onKeyUp={(event) => event.key === " " && event.ctrlKey && event.preventDefault()}
      >
        {recording ? "Press the keys…" : <KeyCaps keys={hotkey ?? ""} />}
      </button>
    </Row>
  );
}

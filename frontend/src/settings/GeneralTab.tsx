import { Notice } from "../app/Notice";
import { Segmented } from "../app/Segmented";
import { changeSettings, useHasDisplay } from "../app/session";
import { bridge } from "../host/host";
import { HotkeyRow } from "./HotkeyRow";
import { Row, Section, Switch, useSetting } from "./rows";

export function GeneralTab() {
  const theme = useSetting("desktop.theme") ?? "system";
  return (
    <>
      {!useHasDisplay() && (
        <Notice tone="quiet">
          OSagent is running without a display. The overlay, notifications and starting at login need a desktop.
        </Notice>
      )}
      <Section title="Overlay">
        <HotkeyRow />
        <Switch
          setting="desktop.keepOverlayReady"
          label="Keep the overlay ready"
          note="It opens at once, and takes about 240 MB of memory while it waits."
        />
      </Section>
      <Section title="App">
        <Row label="Theme">
          <Segmented
            label="Theme"
            value={theme}
            options={{ system: "System", light: "Light", dark: "Dark" }}
            onChange={(chosen) => changeSettings({ "desktop.theme": chosen })}
          />
        </Row>
        <Switch
          setting="desktop.startAtLogin"
          label="Start at login"
          note="It waits in the tray, and loads no model until you ask."
        />
        <Switch
          setting="desktop.notifications"
          label="Notifications"
          note="When a task that you are not watching ends, or something comes to the inbox."
        />
        {bridge && (
          <Row
            label="Quit OSagent"
            note="Closing this window leaves it running. Quitting stops any task that is at work."
          >
            <button type="button" className="button small" onClick={() => bridge?.Quit()}>
              Quit
            </button>
          </Row>
        )}
      </Section>
    </>
  );
}

package service

import (
	"context"

	"osagent/app/notify"
	"osagent/app/tray"
	"osagent/backend/protocol"
)

// trayChats is how far back the tray looks for a chat that works.
const trayChats = 100

// trayFacts leaves out what cannot be read. The window explains why.
func (d *desktop) trayFacts() tray.Facts {
	facts := tray.Facts{Status: d.engine.Status(), ModelIsFixed: d.engine.CanChooseModel() != nil}
	if d.HotkeyProblem() == "" {
		facts.Hotkey = d.engine.Settings().Hotkey()
	}
	facts.Chats, _ = d.engine.Chats().Recent(trayChats)
	facts.Inbox, _ = d.engine.Inbox().List()
	providers, _ := d.engine.Providers().List()
	facts.Providers = providers.Providers
	return facts
}

func (d *desktop) obeyTray(ctx context.Context, action tray.Action) {
	var err error
	switch action.Verb {
	case tray.Ask:
		err = d.ShowOverlay()
	case tray.Open:
		err = d.ShowWindow(protocol.Destination{Page: action.Page})
		if err == nil && action.Item != 0 {
			err = d.engine.Inbox().See(action.Item)
		}
	case tray.Choose:
		err = d.engine.ChooseModel(ctx, action.Model)
	case tray.Unload:
		err = d.engine.UnloadModel(ctx)
	case tray.Quit:
		d.Quit()
	}
	if err != nil { // a menu has nowhere to say so
		d.report(err)
		d.notify(notify.Note{Title: "OSagent could not do that", Body: err.Error()})
	}
}

package service

import (
	"context"

	"osagent/app/notify"
	"osagent/backend/protocol"
)

// announce tells of a change in a chat that the user is not looking at. When a run ends
// or waits unannounced, the last notification of its chat is out of date.
func (d *desktop) announce(change protocol.Change, wanted bool) {
	note, worthIt := notify.About(change)
	if chat := change.Chat.ID; worthIt && wanted && !d.overlay.shows(chat) && !d.main.shows(chat) {
		d.notify(note)
	} else if change.Chat.State != protocol.Running {
		d.withdraw(chat)
	}
}

func (d *desktop) notify(note notify.Note) { d.queue(func() { d.report(d.notifier.Show(note)) }) }

func (d *desktop) withdraw(chat string) { d.queue(func() { d.notifier.Withdraw("chat/" + chat) }) }

func (d *desktop) queue(notice func()) {
	select {
	case d.notices <- notice:
	default: // the server has hung
	}
}

func (d *desktop) deliverNotices(ctx context.Context) {
	for {
		select {
		case notice := <-d.notices:
			notice()
		case <-ctx.Done():
			return
		}
	}
}

package service

import (
	"context"
	"slices"
	"time"

	"osagent/app/notify"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// settling is how long news of the inbox waits. A terminal or a browser that shows the chat has marked it as seen by then.
const settling = 250 * time.Millisecond

func (d *desktop) shows(chat string) bool {
	return chat != "" && (d.overlay.shows(chat) || d.main.shows(chat))
}

// announce tells of the end of a run that the user began and is not looking at. When a
// run ends or waits unannounced, the last such notification of its chat is out of date.
func (d *desktop) announce(change protocol.Change) {
	if note, worthIt := notify.About(change); worthIt && d.wantsNotices.Load() && !d.shows(note.Chat) {
		d.notify(note)
	} else if change.Chat.State != protocol.Running {
		d.withdraw(change.Chat.ID)
	}
}

func (d *desktop) notify(note notify.Note) { d.queue(func() { d.report(d.notifier.Show(note)) }) }

func (d *desktop) withdraw(chat string) {
	d.queue(func() {
		d.notifier.Withdraw(func(note notify.Note) bool { return note.Item == 0 && note.Chat == chat })
	})
}

func (d *desktop) queue(notice func()) {
	select {
	case d.notices <- notice:
	default: // the server has hung
	}
}

// deliverNotices ends by withdrawing all, since nobody would answer their buttons.
func (d *desktop) deliverNotices(ctx context.Context, inboxStale <-chan struct{}) {
	var pace notify.Pace
	for settled := time.After(settling); ; {
		select {
		case notice := <-d.notices:
			notice()
		case <-inboxStale:
			if settled == nil {
				settled = time.After(settling)
			}
		case <-settled:
			settled = nil
			d.report(d.followInbox(&pace))
		case <-ctx.Done():
			d.notifier.Withdraw(func(notify.Note) bool { return true })
			return
		}
	}
}

// followInbox withdraws the notes of items that are seen or gone, and shows those of new ones.
func (d *desktop) followInbox(pace *notify.Pace) error {
	inbox := d.engine.Inbox()
	now, err := inbox.List()
	if err != nil {
		return err
	}
	unseen := slices.DeleteFunc(now.Items, func(item protocol.InboxItem) bool {
		return item.Seen || d.shows(item.Chat) && inbox.See(item.ID) == nil
	})
	d.notifier.Withdraw(func(note notify.Note) bool {
		stands := slices.ContainsFunc(unseen, func(item protocol.InboxItem) bool { return item.ID == note.Item })
		return note.Item != 0 && !stands || note.Key == notify.InboxPage && len(unseen) == 0
	})
	news, err := inbox.Announce()
	if err != nil || !d.wantsNotices.Load() {
		return err
	}
	for _, note := range pace.Notes(slices.DeleteFunc(news, func(item protocol.InboxItem) bool { return d.shows(item.Chat) }), time.Now()) {
		if err := d.notifier.Show(note); err != nil {
			return err
		}
	}
	return nil
}

func (d *desktop) PressNotification(key string) error { return d.notifier.Press(key) }

func (d *desktop) pressed(ctx context.Context, note notify.Note, action notify.Action) {
	item, err := d.engine.Inbox().Find(note.Item)
	if action == notify.Open {
		if err == nil { // one that has grown has a later chat
			note.Page = item.Page
		}
		d.open(note.Page)
	} else {
		go func() { // it may have to wait for a run that is at work in the folder
			restored, err := d.engine.History().Undo(ctx, engine.Within{Chat: note.Chat}, protocol.Selection{Run: note.Run})
			d.notify(notify.AfterUndo(note, restored, err))
		}()
	}
	if err == nil && (action == notify.Open || item.Run == note.Run) {
		d.report(d.engine.Inbox().See(item.ID))
	}
}

package engine

import (
	"cmp"
	"context"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/channel"
	"osagent/backend/internal/folderwatch"
	"osagent/backend/protocol"
)

// KeepCurrent learns from idle chats and has the index follow its folders, until the engine
// closes. It is for a front door that stays open.
func (e *Engine) KeepCurrent() {
	e.inBackground(e.Learning().Run)
	e.knowledge.KeepCurrent(e.news.Watch)
}

// Serve is KeepCurrent, and also runs the automations with their triggers, and answers the channels.
// Only the service may call it.
func (e *Engine) Serve(report func(error)) {
	e.KeepCurrent()
	automations := e.Automations()
	answerer := channel.Runner{Book: e.Channels(), Chats: e.channelChats(), Report: report}
	runner := automation.Runner{Book: automations, Begin: e.beginAutomation, Log: e.logOf, Release: e.releaseChat, Discard: e.discardChat, Report: report}
	watcher := folderwatch.Keeper{
		Folders: folderwatch.Folders{Hidden: e.fence().Hidden}, Book: automations, History: e.history,
		Settle: cmp.Or(e.options.Settle, folderwatch.UsualSettle), Report: report,
		WatcherOf: func(chatID string) string {
			if chat, _ := e.store.Chat(chatID); chat.Origin == protocol.WatchOrigin {
				return chat.Automation
			}
			return ""
		},
	}
	e.inBackground(answerer.Run)
	e.inBackground(runner.Run)
	e.inBackground(watcher.Run)
	e.inBackground(func(ctx context.Context, changes <-chan protocol.Change) { e.Webhooks().Listen(ctx, changes, report) })
}

// inBackground gives work the news from now on. Close ends it, and waits for it.
func (e *Engine) inBackground(work func(context.Context, <-chan protocol.Change)) {
	changes, stop := e.news.Watch()
	e.runs.Go(func() {
		defer stop()
		work(e.ctx, changes)
	})
}

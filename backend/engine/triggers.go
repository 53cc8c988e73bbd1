package engine

import (
	"cmp"

	"osagent/backend/internal/folderwatch"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/webhook"
	"osagent/backend/protocol"
)

func (e *Engine) watchedFolders() folderwatch.Folders {
	return folderwatch.Folders{Hidden: sandbox.Policy{Home: e.home, Data: e.dir}.Hidden}
}

// KeepWatching follows the watchers' folders until the engine closes. Only the service may call it.
func (e *Engine) KeepWatching(report func(error)) {
	changes, stop := e.news.Watch()
	keeper := folderwatch.Keeper{
		Folders: e.watchedFolders(), Book: e.Automations(), History: e.history, Settle: cmp.Or(e.options.Settle, folderwatch.UsualSettle), Report: report,
		WatcherOf: func(chatID string) string {
			if chat, _ := e.store.Chat(chatID); chat.Origin == protocol.WatchOrigin {
				return chat.Automation
			}
			return ""
		},
	}
	e.runs.Go(func() {
		defer stop()
		keeper.Run(e.ctx, changes)
	})
}

// WebhookBook has the webhooks' addresses and secrets.
type WebhookBook = webhook.Book

// Webhooks returns the book.
func (e *Engine) Webhooks() WebhookBook {
	return WebhookBook{Automations: e.Automations(), Address: func() (string, error) {
		settings, err := e.settings()
		return settings.Webhooks.Address, err
	}}
}

// KeepListening takes the webhooks' requests until the engine closes. Only the service may call it.
func (e *Engine) KeepListening(report func(error)) {
	changes, stop := e.news.Watch()
	e.runs.Go(func() {
		defer stop()
		e.Webhooks().Listen(e.ctx, changes, report)
	})
}

package engine

import (
	"context"

	"osagent/backend/agent"
	"osagent/backend/internal/knowledge/embedder"
	"osagent/backend/internal/privacy"
	"osagent/backend/internal/textfile"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// PrivacyBook has the requests that the privacy filter has let out.
type PrivacyBook = privacy.Book

// Privacy returns the book, as work of no chat sees it.
func (e *Engine) Privacy() PrivacyBook { return e.privacyOf("") }

func (e *Engine) privacyOf(chat string) PrivacyBook {
	return PrivacyBook{Chats: e.store.DB(), Lasting: e.saved.DB(), Chat: chat}
}

// TryFilter returns text as the privacy filter would send it, whether or not that is on.
func (e *Engine) TryFilter(ctx context.Context, text string) (protocol.FilteredText, error) {
	settings, err := e.settings()
	if err != nil {
		return protocol.FilteredText{}, err
	}
	text, _ = textfile.DecodeAny([]byte(text)) // a piped file, as the tools would read it
	return e.Privacy().Try(ctx, settings.Privacy, text)
}

func (e *Engine) embeddings(profile, model string) (embedder.Endpoint, error) {
	return e.Providers().Embeddings(profile, model, e.Privacy())
}

// notice is transcript.Notice, with the right reason for an image that the filter kept back.
func (r *run) notice(event agent.Event) (protocol.Notice, bool) {
	if _, unseen := event.(agent.ImagesUnseen); unseen && r.model.WithholdsImages() {
		return protocol.Notice{Text: privacy.ImagesNotice}, true
	}
	return transcript.Notice(event, r.model.Name)
}

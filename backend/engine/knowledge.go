package engine

import (
	"context"

	"osagent/backend/internal/cloud"
	"osagent/backend/internal/config"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/viewer"
	"osagent/backend/protocol"
)

// KnowledgeBase is the index of the user's folders.
type KnowledgeBase = knowledge.Base

// KnowledgeQuestion is a search of it.
type KnowledgeQuestion = knowledge.Question

// KnowledgeFiles chooses among its files.
type KnowledgeFiles = knowledge.Selection

// NeedsConsent means that a choice of embeddings did not name the host that would get the documents.
type NeedsConsent = knowledge.NeedsConsent

// MostResults is how many passages a search of the indexed folders can give.
const MostResults = knowledge.MostResults

func (e *Engine) openKnowledge() *knowledge.Base {
	return knowledge.Open(knowledge.Options{
		Dir: e.dir, Home: e.home, Provider: e.embeddings, InCloud: cloud.Holds, Note: e.account(protocol.ForEmbedding).Note,
		Hidden:  e.fence().Hidden,
		Changed: e.teller(protocol.KnowledgeChanged),
		Reader:  func() reader.Options { return viewer.Options(e.dir, e.lasting().Documents) },
		Settings: func() (config.Knowledge, error) {
			if e.options.Trial != "" {
				return config.Knowledge{}, nil
			}
			settings, err := config.Load(e.dir)
			return settings.Knowledge, err
		},
	})
}

// Knowledge returns the index of the user's folders.
func (e *Engine) Knowledge() *KnowledgeBase { return e.knowledge }

// ShowSource opens a cited file in its usual app, unless the system might run it.
func ShowSource(ctx context.Context, source protocol.Source) error {
	return knowledge.Show(ctx, source)
}

func (r *run) knowledgeTools(maxOutput int) knowledge.Tools {
	return knowledge.Tools{Base: r.engine.knowledge, View: r.confined().View, Confined: r.policy.ConfineReads, MaxOutput: maxOutput}
}

// lookUp returns a run's first step, if the indexed folders seem to answer its message. The
// call then takes the path of any other. Documents never go to a remote model unless it asks.
func (r *run) lookUp(message protocol.Message) []protocol.Record {
	tools := r.settings.Tools
	if r.model.RemoteHost != "" || tools.Policy == config.PolicyOff || !tools.CanFind(knowledge.SearchTool) || len(message.Attachments) > 0 {
		return nil
	}
	call, worthwhile := knowledge.Tools{Base: r.engine.knowledge, View: r.policy.View, Confined: r.policy.ConfineReads}.FirstStep(message.Text)
	if !worthwhile {
		return nil
	}
	return []protocol.Record{protocol.Reply{Calls: []protocol.ToolCall{call}, Automatic: true}}
}

package remember

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"osagent/backend/agent"
)

// Match is a passage of an earlier session.
type Match struct {
	Session, Text string
	Time          time.Time
}

// Searcher returns at most limit matches, the best first.
type Searcher func(ctx context.Context, query string, limit int) ([]Match, error)

type searchInput struct {
	Query string `json:"query"`
}

// NewSessionSearch returns session_search, over sessions that you keep. The model gets five matches, of 1,000 characters each.
func NewSessionSearch(search Searcher) agent.Tool {
	const most = 5
	return agent.NewTool(agent.Definition[searchInput]{
		Name: "session_search", Description: "Search earlier chats.", Keywords: "past previous history conversation recall",
		About:   agent.About{Group: "Memory and skills", Risk: agent.Sensitive, Summary: "Search your earlier chats."},
		Effects: func(searchInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(ctx context.Context, in searchInput, _ io.Writer) agent.Result {
			matches, err := search(ctx, in.Query, most)
			if err != nil {
				return agent.Fail(err.Error())
			} else if len(matches) == 0 {
				return agent.Result{Content: "[No earlier chat has that.]"}
			}
			var passages []string
			for _, match := range matches[:min(len(matches), most)] {
				if !match.Time.IsZero() {
					match.Session += ", " + match.Time.Format(time.DateOnly)
				}
				passages = append(passages, fmt.Sprintf("[%.200s]\n%.1000s", match.Session, match.Text))
			}
			return agent.Result{Content: strings.Join(passages, "\n")}
		},
	})
}

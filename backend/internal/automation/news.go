package automation

import (
	"context"
	"slices"
	"time"

	"osagent/backend/protocol"
)

// AwaitNews is for a trigger's loop. It returns on news of one of the topics, when again receives, or when ctx ends.
func AwaitNews(ctx context.Context, changes <-chan protocol.Change, again <-chan time.Time, topics ...protocol.Topic) {
	for {
		select {
		case change := <-changes:
			if slices.Contains(topics, change.Topic) {
				return
			}
		case <-again:
			return
		case <-ctx.Done():
			return
		}
	}
}

package ledger

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// cacheSlack is the tokens by which a hit may fall short, since hosted caches work in blocks.
	cacheSlack = 128
	// cacheLife is about how long hosted services keep a prompt.
	cacheLife = 5 * time.Minute
)

// explainMiss returns "" for a step that reused the one before it, and for any other kind of call.
// What changed in the prompt is known. What happened at the server is inferred, and worded so.
func (l Ledger) explainMiss(call row) (string, error) {
	if !isStep(call.Purpose) || call.PromptTokens == 0 {
		return "", nil
	}
	var before row
	if err := l.DB.Where("id = ?", call.Previous).Find(&before).Error; err != nil {
		return "", err
	}
	reusable := call.PromptTokens
	if before.PromptTokens > 0 {
		reusable = min(reusable, before.PromptTokens)
	}
	ended := before.TimeMs + before.DurationMs
	switch {
	case call.CachedTokens > 0 && (call.CachedTokens >= reusable-max(cacheSlack, reusable/20) || before.ID != 0 && before.PromptTokens == 0 && call.Changed == ""):
		return "", nil
	case before.ID == 0:
		return "It is the first request of its conversation.", nil
	case before.Model != call.Model || before.Server != call.Server:
		return "The model changed from " + before.Model + ".", nil
	case call.Changed == toolsChanged:
		return "The list of tools changed.", nil
	case call.Changed == systemChanged:
		return "The system text changed.", nil
	case call.Changed == historyChanged:
		return "Earlier messages changed: they were shortened to make room, or one was edited.", nil
	case before.Status != succeeded:
		return "The request before it did not finish.", nil
	}
	const same = "The request only added to the one before. "
	var between row
	err := l.DB.Where("id > ? AND id < ? AND server = ? AND purpose != 'embedding'", before.ID, call.ID, call.Server).Order("id DESC").Limit(1).Find(&between).Error
	switch gap := time.Duration(call.TimeMs-ended) * time.Millisecond; {
	case between.ID != 0 && call.CostSource == local:
		return fmt.Sprintf("%sAnother request (%s) came between, and probably took its place in the cache.", same, between.Purpose), err
	case gap > cacheLife:
		return same + "But that was " + humanize.RelTime(time.UnixMilli(ended), time.UnixMilli(call.TimeMs), "earlier", "later") + ", so the server had probably dropped it.", err
	case call.CachedTokens > 0:
		return same + "The model's chat template may word earlier turns anew, or the server kept only a part.", err
	}
	return same + "The server reports no reuse: it has no cache, does not count it, or finds the prompt too short.", err
}

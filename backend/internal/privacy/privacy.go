// Package privacy swaps personal data and secrets for placeholders in what a provider is sent,
// swaps them back in what it answers, and keeps the latest requests as they left.
package privacy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm"

	"osagent/backend/internal/config"
	"osagent/backend/internal/pii"
	"osagent/backend/protocol"
)

// The kinds of the user's own words and patterns.
const (
	wordKind    = "NAME"
	patternKind = "PRIVATE"
)

// Book is the filter's tables, as one chat sees them. The two databases differ only when chats are not saved.
type Book struct {
	Chats, Lasting *gorm.DB
	// Chat is "" for work that belongs to none. That hides what any chat does, and adds nothing to it.
	Chat string
}

// Filter is for one connection to a provider. It is safe for concurrent use.
type Filter struct {
	book     Book
	settings config.Privacy
	host     string

	mutex sync.Mutex
	// rules is nil until the first request.
	rules  *rules
	values values
	// spans has, for each text that the host has been sent, where known values then stood in it.
	spans map[string][]pii.Finding
	// masked spares a run from scanning its history at every step.
	masked map[string]string
}

// Filter returns one for a host. It reads nothing until it is used.
func (b Book) Filter(settings config.Privacy, host string) *Filter {
	return &Filter{book: b, settings: settings, host: host, spans: map[string][]pii.Finding{}, masked: map[string]string{}}
}

// Try returns text as a new chat would send it.
func (b Book) Try(ctx context.Context, settings config.Privacy, text string) (protocol.FilteredText, error) {
	const longest = 8 << 20
	if len(text) > longest {
		return protocol.FilteredText{}, fmt.Errorf("try up to %d MB of text at a time", longest>>20)
	}
	filter := b.Filter(settings, "")
	filter.values.onlyShared = true
	masked, err := filter.Mask(ctx, []string{text})
	if err != nil {
		return protocol.FilteredText{}, err
	}
	return protocol.FilteredText{Text: masked[0], Hidden: filter.legend(masked[0])}, nil
}

// Mask returns texts with placeholders. After an error, nothing may be sent.
func (f *Filter) Mask(ctx context.Context, texts []string) ([]string, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	masked, err := f.mask(ctx, texts)
	if err != nil {
		f.rules, f.values = nil, values{onlyShared: f.values.onlyShared} // what is in memory may not have been saved
		clear(f.masked)
		clear(f.spans)
		return nil, fmt.Errorf("nothing was sent, because the privacy filter failed: %w", err)
	}
	return masked, nil
}

// mask learns the values in all new texts before it looks for them in any, since a number
// that is a phone's in one message is still so where it stands alone in another.
func (f *Filter) mask(ctx context.Context, texts []string) ([]string, error) {
	if err := f.load(); err != nil {
		return nil, err
	}
	digests, found := make([]string, len(texts)), map[string][]pii.Finding{}
	for i, text := range texts {
		digests[i] = fmt.Sprintf("%.16x", sha256.Sum256([]byte(f.host+"\x00"+text)))
		if _, done := f.masked[digests[i]]; !done {
			found[digests[i]] = f.rules.find(ctx, text)
			for _, at := range found[digests[i]] {
				f.learn(ctx, text[at.Start:at.End], at.Category)
			}
		}
	}
	masked, fresh := make([]string, len(texts)), map[string][]pii.Finding{}
	for i, text := range texts {
		digest := digests[i]
		if _, sent := f.spans[digest]; !sent {
			f.spans[digest] = f.values.find(text, f.rules.hides)
			fresh[digest] = f.spans[digest]
		}
		if _, done := f.masked[digest]; !done {
			all := pii.Join(slices.Concat(found[digest], f.rules.still(text, f.spans[digest])))
			f.masked[digest] = pii.Substitute(text, all, func(at pii.Finding) string { return f.learn(ctx, text[at.Start:at.End], at.Category) })
		}
		masked[i] = f.masked[digest]
	}
	if err := ctx.Err(); err != nil { // a scan that was cut short has missed things
		return nil, err
	}
	return masked, f.save(fresh)
}

// learn returns a value's placeholder. One that the rules would miss by itself is shared with
// other chats, to which memory may carry it, unless it could as well be an ordinary word.
func (f *Filter) learn(ctx context.Context, value, kind string) string {
	return f.values.issue(value, kind, func() bool { return !isWordLike(value) && len(f.rules.find(ctx, value)) == 0 })
}

// Restore puts back the values of the placeholders that this filter has sent. Those of
// other chats stay as they are, so a model cannot fetch a secret by naming it.
func (f *Filter) Restore(text string) string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return pii.Substitute(text, f.values.placeholdersIn(text), func(at pii.Finding) string { return f.values.issued[text[at.Start:at.End]] })
}

func (f *Filter) legend(text string) (hidden []protocol.HiddenValue) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	listed := map[string]bool{}
	for _, at := range f.values.placeholdersIn(text) {
		if placeholder := text[at.Start:at.End]; !listed[placeholder] {
			listed[placeholder] = true
			hidden = append(hidden, protocol.HiddenValue{Placeholder: placeholder, Value: strings.ToValidUTF8(f.values.issued[placeholder], "\uFFFD")})
		}
	}
	return hidden
}

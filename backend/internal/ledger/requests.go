package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// ErrNotKept means that a call's request is not there.
var ErrNotKept = fault.New(fault.Missing, "its request is not kept: it belongs to no saved chat, or is older than activity.keepDays")

// Shape is what the loop was told of the model.
type Shape struct {
	ContextWindow int  `json:"contextWindow"`
	ToolsInPrompt bool `json:"toolsInPrompt,omitempty"`
	NoVision      bool `json:"noVision,omitempty"`
}

// Ending is how a call ended, as fully as a replay needs it. Its JSON is a stored format.
type Ending struct {
	Shape Shape `json:"shape"`
	// Reply, after an error, has the text that had come by then.
	Reply     model.Message `json:"reply"`
	Truncated bool          `json:"truncated,omitempty"`
	Error     string        `json:"error,omitempty"`
	// These are the failures that the loop acts on.
	Overflow *Overflow `json:"overflow,omitempty"`
	NoVision bool      `json:"noVision,omitempty"`
}

// Overflow has what the server said of its window and the request, or 0.
type Overflow struct {
	ContextWindow int `json:"contextWindow"`
	PromptTokens  int `json:"promptTokens"`
}

func endingOf(shape Shape, response model.Response, received string, err error) Ending {
	ending := Ending{Shape: shape, Reply: response.Message, Truncated: response.Truncated}
	if err == nil {
		return ending
	}
	ending.Reply, ending.Error, ending.NoVision = model.Message{Content: received}, err.Error(), errors.Is(err, model.ErrNoVision)
	if failure, _ := errors.AsType[*model.Error](err); failure != nil && errors.Is(err, model.ErrContextOverflow) {
		ending.Overflow = &Overflow{failure.ContextWindow, failure.PromptTokens}
	}
	return ending
}

// Err returns an error that the loop takes as it took the call's, or nil.
func (e Ending) Err() error {
	switch {
	case e.Overflow != nil:
		return errors.Join(model.ErrContextOverflow, &model.Error{ContextWindow: e.Overflow.ContextWindow, PromptTokens: e.Overflow.PromptTokens})
	case e.NoVision:
		return model.ErrNoVision
	case e.Error != "":
		return errors.New(e.Error)
	}
	return nil
}

// sent is a whole request.
type sent struct {
	call         int
	prompt, body []byte
	// parts is prompt before it was encoded, unless that was read from the database.
	parts []protocol.PromptPart
}

// encodeAfter encodes only the new parts of a prompt that has grown at its end.
func (s *sent) encodeAfter(before sent) {
	same := func(a, b protocol.PromptPart) bool {
		return a.Role == b.Role && a.Text == b.Text && a.Images == b.Images && slices.Equal(a.Calls, b.Calls)
	}
	if known := len(before.parts); known > 0 && known <= len(s.parts) && slices.EqualFunc(before.parts, s.parts[:known], same) {
		s.prompt = append(before.prompt, encode(s.parts[known:])...) //nolint:gocritic // it takes the place of before
	} else {
		s.prompt = encode(s.parts)
	}
}

type requestRow struct {
	CallID, AfterSeq       int
	ChatID, Thread         string
	PromptKept, BodyKept   int
	PromptAdded, BodyAdded []byte
	Ending                 Ending `gorm:"serializer:json"`
}

func (requestRow) TableName() string { return "model_requests" }

func (r requestRow) insert(tx *gorm.DB) error {
	ending, err := json.Marshal(r.Ending)
	if err == nil {
		_, err = tx.Statement.ConnPool.ExecContext(tx.Statement.Context, `INSERT INTO model_requests VALUES (?, ?, ?, ?, ?, ifnull(?, x''), ?, ifnull(?, x''), ?)`,
			r.CallID, r.ChatID, r.Thread, r.AfterSeq, r.PromptKept, r.PromptAdded, r.BodyKept, r.BodyAdded, string(ending))
	}
	return err
}

func (s sent) after(before sent) requestRow {
	prompt, body := shared(before.prompt, s.prompt), shared(before.body, s.body)
	return requestRow{PromptKept: prompt, PromptAdded: s.prompt[prompt:], BodyKept: body, BodyAdded: s.body[body:]}
}

func shared(a, b []byte) (length int) {
	const stride = 512
	most := min(len(a), len(b))
	for length+stride <= most && bytes.Equal(a[length:length+stride], b[length:length+stride]) {
		length += stride
	}
	for length < most && a[length] == b[length] {
		length++
	}
	return length
}

// unfold gives a thread's requests up to a call, in order. Each is valid until the next.
func unfold(db *gorm.DB, chat, thread string, upTo int) iter.Seq2[sent, error] {
	return func(yield func(sent, error) bool) {
		var rows []requestRow
		query := db.Omit("ending").Where("chat_id = ? AND thread = ? AND (call_id <= ? OR ? = 0)", chat, thread, upTo, upTo)
		if err := query.Order("call_id").Find(&rows).Error; err != nil {
			yield(sent{}, err)
			return
		}
		var whole sent
		for _, r := range rows {
			if r.PromptKept > len(whole.prompt) || r.BodyKept > len(whole.body) {
				yield(sent{}, ErrNotKept)
				return
			}
			whole = sent{call: r.CallID, prompt: append(whole.prompt[:r.PromptKept], r.PromptAdded...), body: append(whole.body[:r.BodyKept], r.BodyAdded...)}
			if !yield(whole, nil) {
				return
			}
		}
	}
}

func sentUpTo(db *gorm.DB, chat, thread string, call int) (last sent, err error) {
	for last, err = range unfold(db, chat, thread, call) { //nolint:revive // the last is wanted
	}
	return last, err
}

// lastSent is empty if the thread has no whole request.
func lastSent(db *gorm.DB, chat, thread string) (sent, error) {
	last, err := sentUpTo(db, chat, thread, 0)
	if errors.Is(err, ErrNotKept) {
		return sent{}, db.Where("chat_id = ? AND thread = ?", chat, thread).Delete(&requestRow{}).Error
	}
	return last, err
}

var imageData = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[",](?:/9j/|iVBOR)[A-Za-z0-9+/=]+`) })

// Request returns what one call sent and got. Of an image, the body has only the size.
func (l Ledger) Request(call int) (recorded protocol.RecordedCall, err error) {
	var stored requestRow
	if err := l.DB.Where("call_id = ?", call).Take(&stored).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return recorded, fmt.Errorf("call %d: %w", call, ErrNotKept)
	} else if err != nil {
		return recorded, err
	}
	whole, err := sentUpTo(l.DB, stored.ChatID, stored.Thread, call)
	if err != nil {
		return recorded, err
	}
	reply := stored.Ending.Reply
	reply.Role = model.Assistant
	recorded = protocol.RecordedCall{
		Body: string(whole.body), Repeated: bytes.Count(whole.prompt[:stored.PromptKept], []byte("\n")), Reply: Part(reply), Reasoning: reply.Reasoning,
	}
	if recorded.Parts, err = decode(whole.prompt); slices.ContainsFunc(recorded.Parts, func(part protocol.PromptPart) bool { return part.Images > 0 }) {
		recorded.Body = imageData().ReplaceAllStringFunc(recorded.Body, func(data string) string {
			return fmt.Sprintf("%c[%d characters of base64]", data[0], len(data)-1)
		})
	}
	return recorded, err
}

// Opening returns the parts of a chat's first request, if that is kept.
func (l Ledger) Opening(chat string) ([]protocol.PromptPart, error) {
	var first requestRow
	if err := l.DB.Select("prompt_added").Where("chat_id = ? AND thread = ?", chat, protocol.ForChat).Order("call_id").Limit(1).Find(&first).Error; err != nil {
		return nil, err
	}
	return decode(first.PromptAdded)
}

// Recording is a call of a run whose request is kept.
type Recording struct {
	Call   protocol.ModelCall
	Ending Ending
	// AfterSeq is that of the chat's last entry at the time, and Subagent the call that the sub-agent belongs to, if any.
	AfterSeq int
	Subagent string
}

// Recordings returns a run's, in order.
func (l Ledger) Recordings(run string) ([]Recording, error) {
	var rows []struct {
		Line     row `gorm:"embedded"`
		Thread   string
		AfterSeq int
		Ending   Ending `gorm:"serializer:json"`
	}
	err := l.DB.Raw("SELECT model_calls.*, thread, after_seq, ending FROM model_calls JOIN model_requests ON call_id = id WHERE run_id = ? ORDER BY id", run).Scan(&rows).Error
	recordings := make([]Recording, len(rows))
	for i, r := range rows {
		recordings[i] = Recording{r.Line.call(), r.Ending, r.AfterSeq, strings.TrimPrefix(r.Thread, string(r.Line.Purpose))}
	}
	return recordings, err
}

// Prompts reads those of a chat's own calls, which must be asked for in order.
type Prompts struct {
	Ledger Ledger
	Chat   string
	next   map[protocol.Purpose]func() (sent, error, bool)
	stops  []func()
}

// Compare returns nil if a call's prompt had these very parts, and else both as they are kept.
func (p *Prompts) Compare(call protocol.ModelCall, parts []protocol.PromptPart) (then, now []protocol.PromptPart, err error) {
	if p.next == nil {
		p.next = map[protocol.Purpose]func() (sent, error, bool){}
	}
	if p.next[call.Purpose] == nil {
		next, stop := iter.Pull2(unfold(p.Ledger.DB, p.Chat, string(call.Purpose), 0))
		p.next[call.Purpose], p.stops = next, append(p.stops, stop)
	}
	for {
		whole, err, more := p.next[call.Purpose]()
		if err != nil || !more {
			return nil, nil, errors.Join(err, ErrNotKept)
		} else if whole.call != call.ID {
			continue
		}
		encoded := encode(parts)
		if bytes.Equal(encoded, whole.prompt) {
			return nil, nil, nil
		}
		now, _ = decode(encoded)
		then, err = decode(whole.prompt)
		return then, now, err
	}
}

// Close lets go of what has been read.
func (p *Prompts) Close() {
	for _, stop := range p.stops {
		stop()
	}
}

// Prune deletes the requests of the chats that have made none since a moment. The ledger's lines stay.
func (l Ledger) Prune(before time.Time) error {
	return l.DB.Exec(`DELETE FROM model_requests WHERE chat_id IN (SELECT chat_id FROM (SELECT chat_id, max(call_id) AS last FROM model_requests GROUP BY chat_id)
		JOIN model_calls ON model_calls.id = last JOIN chats ON chats.id = chat_id WHERE time_ms < ? AND state != 'running')`, before.UnixMilli()).Error
}

// SystemTextOf returns the one that a chat began with, or "" if that is not kept.
func (l Ledger) SystemTextOf(chat string) string {
	parts, _ := l.Opening(chat)
	if i := slices.IndexFunc(parts, func(part protocol.PromptPart) bool { return part.Role == string(model.System) }); i >= 0 {
		return parts[i].Text
	}
	return ""
}

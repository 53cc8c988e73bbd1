// Package replay puts a past run through today's loop, with the recorded replies in the
// model's place and the recorded results in the tools'. It also asks another model the same steps.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"osagent/backend/agent"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/transcript"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Run is a past one, and how to set a loop up for it.
type Run struct {
	Chat string
	// Log ends with the run.
	Log    transcript.Log
	Album  picture.Album
	Ledger ledger.Ledger
	// Equip adds today's system text and tools.
	Equip func(agent.Config) (agent.Config, error)
	// Redact is applied to both sides of a diff, whose markers could hide a secret's form.
	Redact func(string) string
}

// errOver ends the loop: the record has no more, or has been left.
var errOver = errors.New("the replay is over")

// player is the model, the gate and the recorder of one replay.
type player struct {
	Run
	prompts ledger.Prompts

	mutex  sync.Mutex
	tape   []moment
	result protocol.Replay
	// over is set once nothing more is to be compared, and failure if that is for a fault.
	over    bool
	failure error
	// ids has the record's id for each of the replay's calls, where that is another.
	ids map[string]string
}

// Play repeats the run. No tool runs, no model is asked, and nothing is saved.
func (r Run) Play(ctx context.Context) (protocol.Replay, error) {
	run := r.Log.LastRun()
	recordings, err := r.Ledger.Recordings(run[0].Run)
	if err != nil {
		return protocol.Replay{}, err
	}
	p := &player{Run: r, prompts: ledger.Prompts{Ledger: r.Ledger, Chat: r.Chat}, tape: tapeOf(run, recordings), ids: map[string]string{}}
	defer p.prompts.Close()
	if !p.callsRemain() {
		return p.result, errors.New("that run has no call to a model on record: it made none, or is older than activity.keepDays")
	}
	for !p.over && ctx.Err() == nil {
		p.stretch(ctx)
	}
	return p.result, errors.Join(p.failure, ctx.Err())
}

func (p *player) callsRemain() bool {
	return slices.ContainsFunc(p.tape, func(m moment) bool { return m.call != nil })
}

func next[R protocol.Record](p *player) (record R, is bool) {
	if len(p.tape) > 0 {
		record, is = p.tape[0].record.(R)
	}
	return record, is
}

// stretch starts a loop where the engine did: after a message, or an answer.
func (p *player) stretch(ctx context.Context) {
	for len(p.tape) > 0 && p.tape[0].call == nil && slices.Contains([]string{"user", "question", "answer"}, p.tape[0].record.Tag()) {
		p.tape = p.tape[1:]
	}
	if _, ended := next[protocol.RunEnded](p); ended || len(p.tape) == 0 {
		p.over = true
		return
	}
	before := p.Log.UpTo(p.tape[0].seq - 1)
	history, err := before.History(p.Album)
	var setup agent.Config
	if err == nil {
		setup, err = p.setUp(before)
	}
	if err != nil {
		p.over, p.failure = true, err
		return
	}
	if len(transcript.Records[protocol.UserMessage](before.LastRun())) == 0 {
		_, _, err = agent.New(setup).Compact(ctx, history)
	} else {
		_, err = agent.New(setup).Resume(ctx, history)
	}
	p.settle(err)
}

func (p *player) setUp(before transcript.Log) (agent.Config, error) {
	shape := ledger.Shape{ContextWindow: 1 << 16}
	if i := slices.IndexFunc(p.tape, func(m moment) bool { return m.call != nil }); i >= 0 {
		shape = p.tape[i].call.Ending.Shape
	}
	setup, err := p.equip(agent.Config{Client: p, ContextWindow: shape.ContextWindow, ToolsInPrompt: shape.ToolsInPrompt, NoVision: shape.NoVision})
	setup.Gate, setup.Recorder, setup.Interjections, setup.OnToolLimit = p.pass, p, p.interjections, (&gate.Gate{Answered: before.Answered}).GoOn
	return setup, err
}

// equip lets the tools that the run found stand in for extensions, since listing those starts their programs.
func (r Run) equip(setup agent.Config) (agent.Config, error) {
	setup, err := r.Equip(setup)
	if setup.Discover != nil {
		setup.Discover = func(context.Context) []agent.Tool { return standIns(r.Log) }
	}
	return setup, err
}

func standIns(log transcript.Log) (tools []agent.Tool) {
	add := func(name, description, schema string) {
		definition := agent.Definition[struct{}]{
			Name: name, Description: description, Run: func(context.Context, struct{}, io.Writer) agent.Result { return agent.Fail(errOver.Error()) },
		}
		if tool, err := agent.NewToolWithSchema(definition, []byte(schema)); err == nil {
			tools = append(tools, tool)
		}
	}
	finds := map[string]bool{}
	for _, intent := range transcript.Records[protocol.Intent](log) {
		finds[intent.Call.ID] = intent.Call.Name == "find_tools"
	}
	for _, result := range transcript.Records[protocol.ToolResult](log) {
		for line := range strings.Lines(result.Content) {
			name, rest, _ := strings.Cut(line, ": ")
			if description, schema, isTool := strings.Cut(rest, " Arguments: "); isTool && finds[result.CallID] {
				add(name, description, schema)
			}
		}
	}
	for _, intent := range transcript.Records[protocol.Intent](log) { // the loop keeps the first of a name
		add(intent.Call.Name, "", `{"type":"object"}`)
	}
	return tools
}

// settle holds the end of a loop to the record.
func (p *player) settle(err error) {
	end, ended := next[protocol.RunEnded](p)
	_, asked := next[protocol.Question](p)
	_, added := next[protocol.UserMessage](p)
	switch paused := errors.Is(err, agent.ErrPaused); {
	case p.over, paused && asked, err == nil && added:
	case paused:
		_ = p.astray("asks a question")
	case ended && (err == nil) == (end.Status == protocol.Finished || end.Status == protocol.Partial):
		p.over = true
	case err == nil:
		_ = p.astray("ends the run")
	default:
		_ = p.astray("fails (" + err.Error() + ")")
	}
}

// cutShort reports whether all that is left is how a run ended that was stopped, failed or is still open.
func (p *player) cutShort() bool {
	end, ended := p.Log[len(p.Log)-1].Body.Value.(protocol.RunEnded)
	return !p.callsRemain() && (!ended || end.Status != protocol.Finished && end.Status != protocol.Partial)
}

// astray ends the replay at something that the record does not have next.
func (p *player) astray(does string) error {
	if !p.over && !p.cutShort() && len(p.tape) > 0 {
		return p.diverge(fmt.Sprintf("The replay %s, where the record has %s.", does, p.tape[0]), "", "")
	}
	p.over = true
	return errOver
}

func (p *player) diverge(what, then, now string) error {
	if !p.over {
		p.over, p.result.Divergence = true, &protocol.Divergence{What: what, Diff: diff(p.Redact(then), p.Redact(now))}
	}
	return errOver
}

// Stream implements model.Client.
func (p *player) Stream(_ context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	if _, asked := next[protocol.Question](p); asked && !p.over { // about its cost
		return model.Response{}, agent.ErrPaused
	} else if p.over || len(p.tape) == 0 || p.tape[0].call == nil {
		return model.Response{}, p.astray("calls the model")
	}
	recording := p.tape[0].call
	then, now, err := p.prompts.Compare(recording.Call, ledger.Parts(request))
	if err != nil {
		p.over, p.failure = true, err
		return model.Response{}, errOver
	} else if then != nil {
		part, was, is := firstDifference(then, now)
		return model.Response{}, p.diverge(fmt.Sprintf("Model call %d would be sent %s.", p.result.ModelCalls+1, part), was, is)
	}
	p.tape, p.result.ModelCalls = p.tape[1:], p.result.ModelCalls+1
	if recording.Call.Status == ledger.Stopped && recording.Call.Purpose == protocol.ForChat {
		p.over = true
	}
	ending := recording.Ending
	onDelta(model.Delta{Text: ending.Reply.Content})
	return model.Response{Message: ending.Reply, Usage: model.Usage(recording.Call.Usage), Truncated: ending.Truncated}, ending.Err()
}

// Reply implements agent.Recorder.
func (p *player) Reply(message model.Message, _ model.Usage, _ bool) error {
	reply, isNext := next[protocol.Reply](p)
	if !isNext || p.over {
		return p.astray("takes a reply")
	}
	if then, now := partOf(reply), ledger.Part(message); !reflect.DeepEqual(then, now) {
		return p.diverge(fmt.Sprintf("The reply to model call %d is read differently.", p.result.ModelCalls), wordPart(then), wordPart(now))
	}
	for i, call := range message.ToolCalls {
		p.ids[call.ID] = reply.Calls[i].ID
	}
	p.tape = p.tape[1:]
	return nil
}

// results returns those at the head of the tape, and which of them is a call's, or -1.
func (p *player) results(callID string) (count, own int) {
	if recorded, renamed := p.ids[callID]; renamed {
		callID = recorded
	}
	for own = -1; count < len(p.tape); count++ {
		result, isResult := p.tape[count].record.(protocol.ToolResult)
		if !isResult {
			break
		} else if result.CallID == callID {
			own = count
		}
	}
	return count, own
}

// pass is an agent.Gate that lets nothing run.
func (p *player) pass(_ context.Context, call agent.Call, _ agent.Effects, _ func(context.Context) agent.Result) (agent.Result, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	count, own := p.results(call.ID)
	var after protocol.Record
	if count < len(p.tape) {
		after = p.tape[count].record
	}
	if _, asked := after.(protocol.Question); own < 0 && asked {
		return agent.Result{}, agent.ErrPaused
	} else if own < 0 {
		return agent.Result{}, p.astray("calls " + call.Name)
	}
	recorded := p.tape[own].record.(protocol.ToolResult)
	result := agent.Result{Status: agent.Status(recorded.Status), Content: recorded.Content, Images: p.Album.Load(recorded.Images), Replayed: true}
	if reply, unasked := after.(protocol.Reply); unasked && count == 1 { // so it is the tool's own
		result.Answer = reply.Text
	}
	return result, nil
}

// Result implements agent.Recorder.
func (p *player) Result(call model.ToolCall, result agent.Result) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, own := p.results(call.ID)
	if own < 0 || p.over {
		return p.astray("turns back a call to " + call.Name)
	}
	if then := p.tape[own].record.(protocol.ToolResult).Content; then != result.Content && !p.cutShort() {
		return p.diverge(fmt.Sprintf("Tool call %d, to %s, is answered differently.", p.result.ToolCalls+1, call.Name), then, result.Content)
	}
	p.tape, p.result.ToolCalls = slices.Delete(p.tape, own, own+1), p.result.ToolCalls+1
	return nil
}

// Compaction implements agent.Recorder. What it left is compared with the next request.
func (p *player) Compaction([]model.Message) error {
	if _, isNext := next[protocol.Compaction](p); !isNext || p.over {
		return p.astray("shortens the history")
	}
	p.tape = p.tape[1:]
	return nil
}

func (p *player) interjections() (messages []model.Message, err error) {
	run := p.Log.LastRun()
	for _, added := next[protocol.UserMessage](p); added; _, added = next[protocol.UserMessage](p) {
		number := len(transcript.Records[protocol.UserMessage](run.UpTo(p.tape[0].seq)))
		messages, p.tape = append(messages, run.UserMessages(p.Album)[number-1]), p.tape[1:]
	}
	return messages, nil
}

package engine

import (
	"context"
	"errors"
	"fmt"

	"osagent/backend/agent"
	"osagent/backend/internal/direct"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/scripting"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/backend/tools/script"
)

// DirectCall is one that the user has typed, to the script tool or an extension.
type DirectCall = direct.Call

// ScriptInput is the arguments of ScriptTool.
type ScriptInput = scripting.Input

// ScriptTool is the script tool's name.
const ScriptTool = scripting.ToolName

// ScriptLanguages says what runs each of its languages.
func ScriptLanguages() []protocol.ScriptLanguage { return scripting.Languages() }

func (r *run) scriptTool(maxOutput int) agent.Tool {
	confined := r.confined()
	if lua, err := script.Lua(); err == nil { // or else the tool says why not
		confined = confined.Reading(lua)
	}
	return script.New(confined, script.Options{MaxOutput: maxOutput, OutputDir: r.chat.outputDir(), Hint: confined.Hint})
}

// Call makes it with no model, as the only run of a new chat, which is archived as its audit record.
// It returns the entries after the run's opening too, which have its receipt.
func (e *Engine) Call(ctx context.Context, chatID string, call DirectCall) (result agent.Result, entries []protocol.Entry, err error) {
	c, err := e.load(chatID)
	if err != nil {
		return result, nil, err
	}
	defer e.release(c)
	r, err := e.prepareTools(c)
	if err != nil {
		return result, nil, err
	}
	if support := sandbox.Probe(r.policy.Off); call.Tool == scripting.ToolName && support.Kind == sandbox.None && !r.policy.Off {
		return result, nil, errors.New("a script would run with all your rights, because " + support.Problem + ". Pass --no-sandbox to allow that")
	}
	r.id, r.policy.Readable = ids.New(), call.Reads
	label := protocol.ToolCall{Name: call.Tool, Arguments: call.Arguments}.Label()
	if _, err := e.Chats().Change(chatID, protocol.ChatChange{Title: new(fmt.Sprintf("Typed: %.80s", label)), Archived: new(true)}); err != nil {
		return result, nil, err
	}
	c.mutex.Lock()
	r.lock, err = c.claim(0)
	c.mutex.Unlock()
	if err != nil {
		return result, nil, err
	}
	defer r.lock.Close()
	opening := []protocol.Record{protocol.RunStarted{Origin: e.options.Origin}, protocol.Notice{Text: "You typed this call, and no model took part: " + label}}
	if err := r.append(opening...); err != nil {
		return result, nil, err
	}
	room := outputRoom(r.settings.Agent.ContextCeiling())
	setup := agent.Config{Hooks: r.hooks(), Findable: toolbox.Keep([]agent.Tool{r.scriptTool(room)}, r.settings.Tools.Allows)}
	for _, extension := range r.extensions() {
		if call.Tool != scripting.ToolName && !call.IsAmong(setup.Findable) { // so that a tool of the user's own starts no server
			setup.Findable = append(setup.Findable, r.toolsOf(ctx, extension, room, r.settings.Tools)...)
		}
	}
	result, err = call.Make(ctx, setup, r.gate(transcript.Log{}))
	end := protocol.RunEnded{Status: protocol.Finished}
	switch {
	case ctx.Err() != nil:
		end.Status = protocol.Stopped
	case err != nil:
		end = protocol.RunEnded{Status: protocol.Failed, Error: err.Error()}
	case result.Status == agent.Blocked: // perhaps before the gate, which then has no record of it
		end = protocol.RunEnded{Status: protocol.Failed, Error: "Not run: " + result.Display.Text}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	err = errors.Join(err, c.endRun(end))
	_ = e.history.Tidy() // the next run tries again
	return result, c.log[len(opening):], err
}

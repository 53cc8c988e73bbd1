package engine

import (
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/memory"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "\n")
}

// offersSkills is false where the model could not read one.
func (r *run) offersSkills(tools config.Tools) bool {
	return r.engine.options.Trial == "" && tools.Policy != config.PolicyOff && tools.Allows("read_file")
}

// pinned ends a chat's system text. At the head of the first message, a small model takes it for the task.
func (r *run) pinned() (text string, problems []string) {
	text, problems = r.engine.memoryWith(r.settings).Pinned(min(16_000, r.settings.Agent.ContextCeiling()/2))
	return joinNotes(r.index(r.settings), text), problems
}

// index names the extensions and the skills.
func (r *run) index(settings config.Config) string {
	hint := toolbox.Hint(r.extensionNames())
	if !r.offersSkills(settings.Tools) {
		return hint
	}
	return joinNotes(hint, r.engine.shelfWith(settings).Index(r.engine.home))
}

// recall adds to a message the memory and the skills that a model that has read earlier lacks.
func (r *run) recall(user *protocol.UserMessage, earlier transcript.Log) (notices []protocol.Record) {
	if len(earlier) == 0 {
		var problems []string
		user.Pinned, problems = r.pinned()
		for _, problem := range problems {
			notices = append(notices, protocol.Notice{Text: problem})
		}
	}
	told := user.Pinned
	for _, message := range transcript.Records[protocol.UserMessage](earlier) {
		told += message.Pinned + message.Recalled
	}
	asked, _ := memory.OwnWords(user.Text)
	user.Recalled, _ = r.engine.memoryWith(r.settings).Recall(asked, told) // the message matters more
	if r.offersSkills(r.settings.Tools) && user.Skill == nil {
		user.Recalled = joinNotes(user.Recalled, r.engine.shelfWith(r.settings).Offer(asked, told))
	}
	return notices
}

// savedChat is "" for a chat that nothing lasting can refer to.
func (r *run) savedChat() string {
	if r.engine.options.Ephemeral {
		return ""
	}
	return r.chat.id
}

func (r *run) log() transcript.Log {
	r.chat.mutex.Lock()
	defer r.chat.mutex.Unlock()
	return r.chat.log
}

func (r *run) memoryTools(maxOutput int) (offered agent.Tool, findable []agent.Tool) {
	known := r.engine.memoryWith(r.settings)
	scope := memory.Scope{Except: r.chat.id, Confined: r.policy.ConfineReads, Workspace: r.chat.folder}
	return memory.Run{Memory: known, Chat: r.savedChat(), Log: r.log, Record: r.append}.Tool(),
		append(r.engine.shelfWith(r.settings).Tools(r.engine.home, r.savedChat()), known.SearchTool(scope, maxOutput))
}

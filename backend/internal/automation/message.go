package automation

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/internal/untrusted"
	"osagent/backend/protocol"
)

// nothingNew is the whole answer of a heartbeat that has nothing to report.
const nothingNew = "NOTHING NEW"

// shownEvent is how many bytes of an event go in the message.
const shownEvent = 4000

func isHeartbeat(plan protocol.AutomationPlan) bool {
	return plan.Schedule != nil && plan.Schedule.Heartbeat
}

// NewChat returns the request for a run's chat. One that a stranger's text can steer gets no memory.
func (s Start) NewChat() protocol.NewChat {
	request := protocol.NewChat{
		ID: s.Chat, Title: s.Plan.Name, Automation: s.Automation, Origin: s.Plan.Kind(),
		Workspace: s.Plan.Workspace, Agent: s.Plan.Agent, ConfineReads: s.Plan.ConfineReads,
	}
	if s.Plan.Webhook != nil {
		request.MemoryOf = protocol.NoMemory
	}
	return request
}

// Message returns the run's message. An event too long for it is saved whole in the chat's own folder, which the model can read.
func (s Start) Message(session string) (protocol.Message, error) {
	message := protocol.Message{Text: s.Plan.Prompt, Origin: s.Plan.Kind()}
	event, remark := strings.ToValidUTF8(s.Event, "\uFFFD"), ""
	if len(event) > shownEvent {
		path := filepath.Join(session, "attachments", "event.txt")
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return message, err
		} else if err := os.WriteFile(path, []byte(s.Event), 0o600); err != nil {
			return message, err
		}
		if event = strings.ToValidUTF8(event[:shownEvent], ""); strings.LastIndexByte(event, '\n') > shownEvent/2 {
			event = event[:strings.LastIndexByte(event, '\n')]
		}
		remark = fmt.Sprintf(" That was its start; all %d bytes are in %s.", len(s.Event), path)
	}
	switch source := map[string]string{protocol.WatchOrigin: "the watched folder", protocol.WebhookOrigin: "the webhook's caller"}[s.Plan.Kind()]; {
	case source == "" && isHeartbeat(s.Plan):
		message.Event = "[If nothing needs the user's attention, answer only: " + nothingNew + "]"
	case event == "":
	case source == "":
		message.Event = "[" + event + "]"
	default:
		message.Event = untrusted.Opening(source) + strings.TrimSuffix(untrusted.Visible(event), "\n") + "\n" + untrusted.Closing(remark)
	}
	return message, nil
}

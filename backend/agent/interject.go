package agent

import (
	"strings"

	"osagent/backend/model"
)

const (
	// interjectionMark is part of the message, so that a history alone tells where its turns begin.
	interjectionMark = "[Sent while you were working]\n"
	// stillWorking stands before an interjection wherever noReply would before a new turn.
	stillWorking = "I am still working on it."
)

// Interjection returns a user's message as one that joined a turn under way. That is how
// the history holds what Config.Interjections gave, so rebuild a saved one with it.
func Interjection(message model.Message) model.Message {
	message.Role, message.Content = model.User, interjectionMark+message.Content
	return message
}

func isInterjection(message model.Message) bool {
	return message.Role == model.User && strings.HasPrefix(message.Content, interjectionMark)
}

// listen adds what the user has said meanwhile. That is something new, so the turn is no
// longer going in circles, but its calls go on counting towards the limit.
func (t *turn) listen() error {
	if t.config.Interjections == nil {
		return nil
	}
	messages, err := t.config.Interjections()
	if len(messages) == 0 {
		return err
	}
	for _, message := range messages {
		t.history = append(t.history, Interjection(message))
	}
	t.history = mend(t.history)
	t.repetition, t.withoutTools = t.repetitionIn(t.history), false
	return err
}

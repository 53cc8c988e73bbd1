package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

const (
	// MaxMessageBytes is several times what the largest context windows hold.
	MaxMessageBytes = 8 << 20
	maxAttachments  = 1000
	lockPatience    = 300 * time.Millisecond
)

// Send starts a run and returns its id; Watch shows its progress. A run that was
// waiting for an answer is stopped first. After an error, nothing has been saved.
func (e *Engine) Send(chatID string, message protocol.Message) (runID string, err error) {
	runID = newID()
	return runID, e.startRun(chatID, func(r *run) error {
		c := r.chat
		user, err := checkMessage(message, r.policy)
		if err != nil {
			return err
		}
		if c.log.State() == protocol.Waiting {
			if err := c.endRun(protocol.RunEnded{Status: protocol.Stopped}); err != nil {
				return err
			}
		}
		user.Context = c.log.NewContext(time.Now(), c.folder)
		return c.append(runID, protocol.RunStarted{Origin: e.options.Origin, Model: r.model.Name}, user)
	})
}

// Answer settles the question that a chat waits on, and lets its run go on.
func (e *Engine) Answer(chatID string, answer protocol.Answer) error {
	err := e.startRun(chatID, func(r *run) error {
		if question, waiting := r.chat.log.Pending(); !waiting || question.ID != answer.QuestionID {
			return ErrNotWaiting
		}
		return r.chat.append(r.chat.lastRunID(), answer)
	})
	if errors.Is(err, ErrBusy) || errors.Is(err, ErrElsewhere) {
		return ErrNotWaiting
	}
	return err
}

// Stop ends a chat's run, whether it is working or waiting. It returns before
// the run's last entry is written.
func (e *Engine) Stop(chatID string) error {
	return e.with(chatID, func(c *chat) error {
		if c.stop != nil {
			c.stop(errStopped)
			return nil
		}
		lock, err := c.claim(lockPatience)
		if err != nil {
			return err
		}
		defer lock.Close()
		if c.log.State() != protocol.Waiting {
			return nil
		}
		defer c.wakeOthers()
		return c.endRun(protocol.RunEnded{Status: protocol.Stopped})
	})
}

// checkMessage returns the message with the real path of each attachment.
func checkMessage(message protocol.Message, policy sandbox.Policy) (protocol.UserMessage, error) {
	user := protocol.UserMessage{Text: strings.ToValidUTF8(message.Text, "\uFFFD")}
	switch {
	case strings.TrimSpace(message.Text) == "" && len(message.Attachments) == 0:
		return user, errors.New("the message is empty")
	case len(message.Text) > MaxMessageBytes:
		return user, fmt.Errorf("the message is longer than %d MB; attach it as a file instead", MaxMessageBytes>>20)
	case len(message.Attachments) > maxAttachments:
		return user, fmt.Errorf("a message can have %d attachments; attach their folder instead", maxAttachments)
	}
	for _, path := range message.Attachments {
		if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
			return user, fmt.Errorf("cannot attach %s: there is no file or folder at that full path", path)
		}
		user.Attachments = append(user.Attachments, sandbox.RealPath(path))
	}
	if len(user.Attachments) == 0 {
		return user, nil
	}
	policy.Readable = user.Attachments
	view, err := policy.View()
	if err != nil {
		return user, err
	}
	for _, path := range user.Attachments {
		if _, err := view.Resolve(path); err != nil {
			return user, fmt.Errorf("cannot attach %s: it is a credential store or other private data, which the model never sees", path)
		}
	}
	return user, nil
}

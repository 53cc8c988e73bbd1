package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/workspace"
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
		if err := r.grantAttachments(user.Attachments); err != nil {
			return err
		}
		images, problems := picture.Attached(user.Attachments)
		if user.Images, err = c.album().Save(images); err != nil {
			return err
		}
		r.brief(&user)
		records := []protocol.Record{protocol.RunStarted{Origin: e.options.Origin, Model: r.model.Name}, user}
		for _, problem := range problems {
			records = append(records, protocol.Notice{Text: problem})
		}
		return c.append(runID, records...)
	})
}

// brief adds to a message what the model does not yet know of its surroundings.
func (r *run) brief(user *protocol.UserMessage) {
	c := r.chat
	if context := workspace.Context(time.Now(), c.folder, r.engine.userFolders()); context != c.log.Context() {
		user.Context = context
	}
	user.Notes, _ = r.engine.history.Notices(c.id) // after an error they wait for the next message
	if len(c.log) > 0 || filepath.Dir(c.folder) == c.session || r.settings.Tools.Policy == config.PolicyOff {
		return
	}
	// About 1,100 tokens, or a fourteenth of a small window.
	user.Notes = workspace.Describe(r.policy, min(4000, r.settings.Agent.ContextCeiling()/4))
}

// Answer settles the question that a chat waits on, and lets its run go on.
func (e *Engine) Answer(chatID string, answer protocol.Answer) error {
	err := e.startRun(chatID, func(r *run) error {
		question, waiting := r.chat.log.Pending()
		if !waiting || question.ID != answer.QuestionID {
			return ErrNotWaiting
		}
		if len(answer.Text)+len(answer.Reason) > MaxMessageBytes {
			return fmt.Errorf("the answer is longer than %d MB", MaxMessageBytes>>20)
		}
		if answer.Approved && question.Kind == protocol.Approval {
			if err := r.grantChoice(question, &answer); err != nil {
				return err
			}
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

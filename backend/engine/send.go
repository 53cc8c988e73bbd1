package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/artifact"
	"osagent/backend/internal/config"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
)

const lockPatience = 300 * time.Millisecond

// Send starts a run and returns its id; Watch shows its progress. A run that was
// waiting for an answer is stopped first. After an error, nothing has been saved.
func (e *Engine) Send(chatID string, message protocol.Message) (runID string, err error) {
	err = e.with(chatID, func(c *chat) error {
		runID, err = e.send(c, message)
		return err
	})
	return runID, err
}

func (e *Engine) send(c *chat, message protocol.Message) (runID string, err error) {
	runID = ids.New()
	return runID, e.sendAs(c, runID, message)
}

func (e *Engine) sendAs(c *chat, runID string, message protocol.Message) error {
	return e.startRun(c, func(r *run) error {
		return r.accept(message, func(message protocol.Message) error { return r.open(runID, message) })
	})
}

// open writes a run's first records, at the end of the log or in the place of an earlier run.
func (r *run) open(runID string, message protocol.Message) (err error) {
	c := r.chat
	var earlier transcript.Log
	if message.Replaces != 0 {
		if earlier, err = c.log.Before(message.Replaces); err != nil {
			return err
		}
		message.Event = c.log[len(earlier)+1].Body.Value.(protocol.UserMessage).Event // what set it off is still so
	}
	if c.log.State() == protocol.Waiting {
		if err := c.endRun(protocol.RunEnded{Status: protocol.Stopped}); err != nil {
			return err
		}
	}
	if message.Replaces == 0 {
		earlier = c.log
	}
	if err := r.grantAttachments(message.Attachments); err != nil {
		return err
	}
	user, notices, err := c.record(message)
	if err != nil {
		return err
	}
	notices = append(notices, r.recall(&user, earlier)...)
	if err := r.brief(&user, earlier); err != nil {
		return err
	}
	started, err := r.started()
	if err != nil {
		return err
	}
	started.Origin = cmp.Or(message.Origin, started.Origin)
	firstStep := r.suggestAutomation(&user)
	if firstStep == nil {
		firstStep = r.lookUp(message)
	}
	records := slices.Concat([]protocol.Record{started, user}, notices, firstStep)
	if message.Replaces != 0 {
		return c.saved(c.store.Branch(c.id, runID, earlier.LastSeq(), records...))
	}
	return c.append(runID, records...)
}

// brief adds to a message what a model that has read earlier does not yet know of its surroundings.
func (r *run) brief(user *protocol.UserMessage, earlier transcript.Log) error {
	c := r.chat
	if context := workspace.Context(time.Now(), c.folder, r.engine.userFolders()); context != earlier.Context() {
		user.Context = context
	}
	var notes []string
	if tools := r.settings.Tools; len(earlier) == 0 && tools.Policy != config.PolicyOff {
		notes = append(notes, r.describeWorkspace())
		if r.engine.options.ShowsArtifacts && tools.CanFind(artifact.ToolName) {
			notes = append(notes, artifact.Hint)
		}
		if tools.CanFind(knowledge.SearchTool) {
			notes = append(notes, r.engine.knowledge.Hint(c.folder, r.policy.ConfineReads))
		}
	}
	told := func(message protocol.UserMessage) bool { return strings.Contains(message.Notes, artifact.CreateHint) }
	if tools := r.settings.Tools; tools.Policy != config.PolicyOff && tools.CanFind(artifact.CreateTool) && artifact.AsksForDocument(user.Text) &&
		!slices.ContainsFunc(transcript.Records[protocol.UserMessage](earlier), told) {
		notes = append(notes, artifact.CreateHint)
	}
	changes, err := c.changesUnknownTo(earlier)
	user.Notes = joinNotes(append(notes, changes)...)
	return err
}

// describeWorkspace takes about 1,100 tokens at most, or a fourteenth of a small window.
func (r *run) describeWorkspace() string {
	if filepath.Dir(r.chat.folder) == r.chat.session {
		return ""
	}
	return workspace.Describe(r.policy, min(4000, r.settings.Agent.ContextCeiling()/4), r.engine.gitAhead)
}

// changesUnknownTo words what has become of the chat's files that earlier does not show.
func (c *chat) changesUnknownTo(earlier transcript.Log) (string, error) {
	if len(c.log) == 0 { // so the undo history need not be opened
		return "", nil
	} else if len(earlier) == len(c.log) {
		notices, _ := c.history.Notices(c.id) // after an error they wait for the next message
		return notices, nil
	}
	forgotten, err := c.store.RunsAfter(c.id, earlier.LastSeq())
	if err != nil {
		return "", err
	}
	var since time.Time
	if len(earlier) > 0 { // an undo during that run may have come too late for it
		since = earlier.LastRun()[0].Time
	}
	return c.history.Rewind(c.id, since, forgotten)
}

// Answer settles the question that a chat waits on, and lets its run go on.
func (e *Engine) Answer(chatID string, answer protocol.Answer) error {
	begin := func(r *run) error {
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
	}
	err := e.with(chatID, func(c *chat) error { return e.startRun(c, begin) })
	if errors.Is(err, ErrBusy) || errors.Is(err, errElsewhere) {
		return ErrNotWaiting
	}
	return err
}

// Stop ends a chat's run, whether it is working or waiting. It returns before
// the run's last entry is written.
func (e *Engine) Stop(chatID string) error { return e.stopFor(chatID, "") }

// stopFor is Stop for a reason that is not the user's.
func (e *Engine) stopFor(chatID, why string) error {
	return e.with(chatID, func(c *chat) error {
		if c.active != nil {
			c.active.stoppedFor = why
			c.active.stop(errStopped)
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
		return c.endRun(protocol.RunEnded{Status: protocol.Stopped, Error: why})
	})
}

// StopJob kills one of a chat's background jobs.
func (e *Engine) StopJob(chatID string, job int) error {
	return e.with(chatID, func(c *chat) error { return c.jobs.Stop(job) })
}

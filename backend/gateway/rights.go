package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"osagent/backend/engine"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// session is the engine as one caller may use it. The service's own token may do anything.
type session struct {
	*caller
	engine *engine.Engine
}

func (g *gateway) session(r *http.Request) session { return session{callerOf(r), g.engine} }

// checkOwnership takes a chat or a run that is not the key's to be none at all.
func (s session) checkOwnership(chat, run string) error {
	if s.isOwner() || chat == "" {
		return nil
	}
	if owns, err := s.engine.Keys().Owns(s.key.ID, chat); !owns {
		return cmp.Or(err, engine.ErrNoChat)
	}
	if run == "" {
		return nil
	}
	if !s.engine.Chats().HasRun(chat, run) {
		return statusError{http.StatusNotFound, "the chat has no such run"}
	}
	return nil
}

func (s session) mayUse(agent string) bool {
	return s.key.Agent == "" || engine.AgentName(agent) == engine.AgentName(s.key.Agent)
}

func (s session) createChat(request protocol.NewChat) (protocol.Chat, error) {
	if !s.isOwner() {
		request.Agent, request.Workspace = cmp.Or(request.Agent, s.key.Agent), cmp.Or(request.Workspace, s.key.Workspace)
		request.ConfineReads, request.Origin = true, protocol.APIOrigin
		if !s.mayUse(request.Agent) {
			return protocol.Chat{}, forbidden("this key can use only the agent " + s.key.Agent)
		}
		if folder, err := s.engine.Workspace(request.Workspace); request.Workspace != "" && (err != nil || folder == "" || folder != s.key.Workspace) {
			return protocol.Chat{}, forbidden("this key can work only in " + cmp.Or(s.key.Workspace, "scratch folders") + ", which must still exist; leave the workspace out")
		}
	}
	chat, err := s.engine.CreateChat(request)
	if err == nil && request.Origin == protocol.APIOrigin {
		err = s.engine.Keys().Claim(s.key.ID, chat.ID)
	}
	return chat, err
}

// checkRoom says why the key cannot set a chat to work. It needs starting.
func (s session) checkRoom(chat string) error {
	if s.isOwner() {
		return nil
	} else if s.valid.Err() != nil {
		return errRevoked
	}
	unfinished, err := s.engine.Keys().Unfinished(s.key.ID)
	working := slices.DeleteFunc(unfinished, func(other string) bool {
		found, _ := s.engine.Chats().Get(other) // one that is gone is not working
		return other == chat || found.State != protocol.Running
	})
	if len(working) >= mostWorking {
		return statusError{http.StatusTooManyRequests, fmt.Sprintf("this key has %d chats at work already; wait for one, or stop it", mostWorking)}
	}
	return err
}

// exclusively runs what starts a run, apart from all else of the key that does.
func (s session) exclusively(start func() error) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	return start()
}

// submit lets a key attach only uploads, since an attachment is leave to read and change it. It needs starting.
func (s session) submit(chat string, message protocol.Message) (protocol.Started, error) {
	for _, path := range message.Attachments {
		if !s.isOwner() && !s.engine.Composer().Stage.Holds(path) {
			return protocol.Started{}, forbidden("a key can attach only what POST /api/uploads has returned; name a file in its folder in the text")
		}
	}
	if err := s.checkRoom(chat); err != nil {
		return protocol.Started{}, err
	}
	return s.engine.Submit(chat, message)
}

func (s session) mayApprove() bool { return s.isOwner() || s.key.Approves }

// answer never lets a key's yes outlast its chat. It needs starting.
func (s session) answer(ctx context.Context, chat string, answer protocol.Answer) error {
	if s.isOwner() {
		return s.engine.Answer(chat, answer)
	}
	snapshot, err := s.engine.Snapshot(ctx, chat)
	if err != nil {
		return err
	}
	question, waiting := transcript.Log(snapshot.Entries).Pending()
	if answer.Scope == "" && len(question.Choices) > 0 {
		answer.Scope = question.Choices[0].Scope
	}
	switch yes := answer.Approved && question.Kind != protocol.Clarify; {
	case !waiting || question.ID != answer.QuestionID:
		return engine.ErrNotWaiting
	case yes && !s.mayApprove():
		return forbidden("this key cannot approve; answer in OSagent's window, say no, or use a key that was made to approve")
	case yes && answer.Scope == protocol.Always:
		return forbidden(`a key cannot approve for always; use the scope "once" or "chat"`)
	}
	if err := s.checkRoom(chat); err != nil {
		return err
	}
	return s.engine.Answer(chat, answer)
}

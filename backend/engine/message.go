package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/internal/compose"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// accept checks a message, and gives it to save with its uploads in the chat's folder and
// each attachment by its real path. It needs the chat's mutex.
func (r *run) accept(message protocol.Message, save func(protocol.Message) error) error {
	if strings.TrimSpace(message.Text) == "" && len(message.Attachments) == 0 {
		return errors.New("the message is empty")
	}
	if err := compose.CheckSize(message); err != nil {
		return err
	}
	if _, err := r.chat.skills().Invoked(message.Text); err != nil {
		return err
	}
	message.Text = strings.ToValidUTF8(message.Text, "\uFFFD")
	return r.engine.Composer().Stage.Take(message.Attachments, filepath.Join(r.chat.session, "attachments"), func(paths []string) (err error) {
		if message.Attachments, err = r.realAttachments(paths); err != nil {
			return err
		}
		return save(message)
	})
}

func (r *run) realAttachments(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	changeable, err := r.changeable()
	if err != nil {
		return nil, err
	}
	policy := r.chat.fence
	policy.Off = true // the rules for files are the same
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
			return nil, fmt.Errorf("cannot attach %s: there is no file or folder at that full path. Leave it out, or undo any run that moved it", path)
		}
		// Attaching gives rights, so the model must not get to choose where a name leads.
		if len(r.chat.log) > 0 && sandbox.LeavesByLink(path, changeable) {
			return nil, fmt.Errorf("cannot attach %s: it leads to %s, by a link that the model could have made. If you mean that, attach it by that path", path, sandbox.RealPath(path))
		}
		policy.Readable = append(policy.Readable, sandbox.RealPath(path))
	}
	view, err := policy.View()
	if err != nil {
		return nil, err
	}
	for _, path := range policy.Readable {
		if _, err := view.Resolve(path); err != nil {
			return nil, fmt.Errorf("cannot attach %s: it is a credential store or other private data, which the model never sees", path)
		}
	}
	return policy.Readable, nil
}

// changeable returns all that the chat's model may have written to.
func (r *run) changeable() ([]string, error) {
	held, err := r.engine.grants.All()
	folders := []string{r.chat.folder, r.chat.session}
	for _, grant := range held {
		if grant.Permission.Kind == protocol.WriteFolder && (grant.Chat == "" || grant.Chat == r.chat.id) {
			folders = append(folders, grant.Permission.Subject)
		}
	}
	standing, standingErr := r.engine.Automations().Grants(r.chat.automation)
	for _, permission := range standing {
		if permission.Kind == protocol.WriteFolder {
			folders = append(folders, permission.Subject)
		}
	}
	policy := r.chat.fence
	policy.Off, policy.Writable = true, r.settings.Sandbox.WritablePaths
	view, viewErr := policy.View()
	return append(folders, view.Grants()...), errors.Join(err, standingErr, viewErr)
}

// record returns an accepted message as the log holds it, and a notice for each image that the model will not see.
func (c *chat) record(message protocol.Message) (user protocol.UserMessage, notices []protocol.Record, err error) {
	user = protocol.UserMessage{Text: message.Text, Preface: message.Preface, Event: message.Event, Attachments: message.Attachments}
	if user.Skill, err = c.skills().Invoked(message.Text); err != nil { // it has broken since the message was queued
		notices = append(notices, protocol.Notice{Text: "The message went without its skill: " + err.Error()})
	}
	if len(user.Attachments) == 0 {
		return user, notices, nil
	}
	// A queued message's file may have been swapped for a link since it was accepted.
	policy := c.fence
	policy.Off, policy.ConfineReads, policy.Readable = true, true, user.Attachments
	view, err := policy.View()
	if err != nil {
		return user, nil, err
	}
	images, problems := picture.Attached(view.Open, user.Attachments)
	for _, problem := range problems {
		notices = append(notices, protocol.Notice{Text: problem})
	}
	user.Images, err = c.album().Save(images)
	return user, notices, err
}

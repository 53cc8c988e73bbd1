package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/app/plain"
	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[askCommand](chatGroup, "ask", "Do one task in the current folder and print the answer.")
}

type askCommand struct {
	Continue bool     `help:"Go on with this folder's last chat."`
	File     []string `placeholder:"F" sep:"none" help:"Attach a file or folder. Repeat it for more."`
	JSON     bool     `name:"json" help:"Print the run's events as JSON lines instead of the answer."`
	NoSave   bool     `help:"Keep no record of this chat."`
	Prompt   []string `arg:"" optional:"" help:"What to do. What is piped in is added to it."`
}

func (c askCommand) Validate() error {
	if c.Continue && c.NoSave {
		return errors.New("--continue adds to a saved chat, so it cannot go with --no-save")
	}
	return nil
}

func (c askCommand) Run(in invocation) error {
	if in.oneShot = true; !c.Continue {
		in.folder, _ = currentFolder() // starting the chat reports a failure
	}
	if in.flags.Reset && (c.Continue || c.NoSave) {
		return usageError{errors.New("--reset archives the last chat, so it cannot go with --continue or --no-save")}
	}
	return in.withEngine(c.NoSave, func(e *engine.Engine) error {
		message, err := c.message(in, e)
		if err != nil {
			return err
		}
		chat, err := c.chat(in, e)
		if err != nil {
			return err
		}
		return plain.Task{Engine: e, Chat: chat, Folder: here(), Detail: in.flags.detail(), JSON: c.JSON}.Do(in.ctx, func() (string, error) {
			runID, err := e.Send(chat.ID, message)
			if errors.Is(err, engine.ErrNoModel) {
				return "", noModel(in, err)
			} else if err == nil && chat.Workspace == "" {
				stdio.Note("This folder is too broad to work in, so files go to a scratch folder: " + e.Folder(chat))
			}
			return runID, err
		})
	})
}

func (c askCommand) message(in invocation, e *engine.Engine) (message protocol.Message, err error) {
	prompt := strings.TrimSpace(strings.Join(c.Prompt, " "))
	if message.Text = prompt; stdio.IsPiped() {
		slow := time.AfterFunc(2*time.Second, func() { stdio.Note("Reading standard input to its end. If there is none, add </dev/null.") })
		message, err = stdio.Interruptible(in.ctx, func() (protocol.Message, error) { return e.Composer().Piped(prompt, os.Stdin) })
		if slow.Stop(); in.ctx.Err() != nil {
			return message, errInterrupted
		} else if errors.Is(err, engine.ErrUploadTooLarge) {
			return message, fmt.Errorf("a pipe can give %d MB; save the input as a file, and pass that with --file", engine.MaxUploadBytes>>20)
		}
	}
	if err == nil && message.Text == "" {
		return message, usageError{errors.New(`say what to do, as in: osagent ask "list the largest files here"`)}
	}
	for _, name := range c.File {
		path, absErr := filepath.Abs(name)
		message.Attachments, err = append(message.Attachments, path), errors.Join(err, absErr)
	}
	return message, err
}

func noModel(in invocation, err error) error {
	return fmt.Errorf("%w. Pass --model FILE.gguf, put a GGUF file in %s, pass --model-url for a running server, or run `osagent --config` to get one that suits this computer", err, in.dir.Models())
}

func (c askCommand) chat(in invocation, e *engine.Engine) (protocol.Chat, error) {
	chat, err := in.chatHere(e, c.Continue)
	if err != nil || chat.ID != "" {
		return chat, err
	}
	if c.Continue {
		stdio.Note("There is no earlier chat in this folder, so this starts one.")
	}
	return e.CreateChat(protocol.NewChat{Workspace: chat.Workspace, Agent: chat.Agent})
}

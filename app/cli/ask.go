package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

type askCommand struct {
	Continue bool     `help:"Go on with this folder's last chat."`
	File     []string `placeholder:"F" sep:"none" help:"Attach a file or folder. Repeat it for more."`
	JSON     bool     `name:"json" help:"Print the run's events as JSON lines instead of the answer."`
	NoSave   bool     `help:"Keep no record of this chat."`
	Prompt   []string `arg:"" help:"What to do."`
}

func (c askCommand) Validate() error {
	if c.Continue && c.NoSave {
		return errors.New("--continue adds to a saved chat, so it cannot go with --no-save")
	}
	if strings.TrimSpace(strings.Join(c.Prompt, "")) == "" {
		return errors.New(`say what to do, as in: osagent ask "list the largest files here"`)
	}
	return nil
}

func (c askCommand) Run(in invocation) error {
	return in.withEngine(c.NoSave, func(e *engine.Engine) error { return c.run(in, e) })
}

func (c askCommand) run(in invocation, e *engine.Engine) error {
	message := protocol.Message{Text: strings.Join(c.Prompt, " ")}
	for _, name := range c.File {
		path, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		message.Attachments = append(message.Attachments, path)
	}
	chat, err := c.chat(e)
	if err != nil {
		return err
	}
	watcher, err := e.Watch(chat.ID)
	if err != nil {
		return err
	}
	defer watcher.Close()
	runID, err := e.Send(chat.ID, message)
	if errors.Is(err, engine.ErrNoModel) {
		return noModel(in, err)
	} else if err != nil {
		return err
	}
	if chat.Workspace == "" {
		note("This folder is too broad to work in, so files go to a scratch folder: " + e.Folder(chat))
	}
	task := &task{engine: e, chatID: chat.ID, runID: runID, show: newPrinter(runID).print, input: bufio.NewReader(os.Stdin)}
	if c.JSON {
		task.show = printJSON
	}
	return task.follow(in.ctx, watcher)
}

func noModel(in invocation, err error) error {
	return fmt.Errorf("%w. Pass --model FILE.gguf, put a GGUF file in %s, pass --model-url for a running server, or run `osagent models download` to get one that suits this computer", err, in.dir.Models())
}

func (c askCommand) chat(e *engine.Engine) (protocol.Chat, error) {
	folder, err := currentFolder()
	if err != nil {
		return protocol.Chat{}, err
	}
	open := func(workspace string) (protocol.Chat, error) {
		if c.Continue {
			if chat, err := e.LatestChat(workspace); !errors.Is(err, engine.ErrNoChat) {
				return chat, err
			}
			note("There is no earlier chat in this folder, so this starts one.")
		}
		return e.CreateChat(protocol.NewChat{Workspace: workspace})
	}
	chat, err := open(folder)
	if errors.Is(err, engine.ErrTooBroad) {
		return open("")
	}
	return chat, err
}

// task is one run, followed to its end.
type task struct {
	engine        *engine.Engine
	chatID, runID string
	show          func(protocol.Event)
	input         *bufio.Reader
}

// follow outlasts ctx: an interrupt stops the run, whose end then arrives as usual.
func (t *task) follow(ctx context.Context, watcher *engine.Watcher) error {
	defer context.AfterFunc(ctx, func() { _ = t.engine.Stop(t.chatID) })()
	for {
		events, err := watcher.Next(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		for _, event := range events {
			t.show(event)
			entry, isEntry := event.(protocol.Entry)
			if !isEntry || entry.Run != t.runID {
				continue
			}
			switch record := entry.Body.Value.(type) {
			case protocol.Question:
				if err := t.answer(ctx, record); err != nil {
					return err
				}
			case protocol.RunEnded:
				return outcome(record)
			}
		}
	}
}

func outcome(end protocol.RunEnded) error {
	switch end.Status {
	case protocol.Finished:
		return nil
	case protocol.Partial:
		return errors.New("the task is only partly done")
	case protocol.Failed:
		return errors.New(end.Error)
	default:
		return errInterrupted
	}
}

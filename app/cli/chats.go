package cli

import (
	"errors"
	"fmt"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[listCommand](chatGroup, "list", "List or search the chats.")
	register[deleteCommand](chatGroup, "delete", "Delete chats for good.")
	completers["chats"] = withEngine(func(e *engine.Engine) (found []candidate) {
		chats, _ := e.Chats().Recent(100)
		for _, chat := range chats {
			found = append(found, candidate{chat.ID, words.Title(chat)})
		}
		return found
	})
}

type listCommand struct {
	Search   string `arg:"" optional:"" help:"Only chats with this text in their title or a message, archived or not."`
	Archived bool   `help:"List the archived ones instead."`
	Limit    uint16 `placeholder:"N" default:"30" help:"How many to list."`
	listing
}

func (c listCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		limit := max(int(c.Limit), 1)
		chats, err := e.Chats().Page(engine.ChatQuery{Text: c.Search, Archived: c.Archived, Limit: limit + 1})
		if len(chats) > limit {
			chats = chats[:limit]
			defer stdio.Note("There are more; --limit N lists them.")
		}
		switch {
		case err != nil:
			return err
		case c.JSON:
			return stdio.JSON(chats)
		case len(chats) == 0:
			stdio.Note("No chat was found. `osagent` starts one.")
		default:
			show(chatTable(chats))
		}
		return nil
	})
}

func chatTable(chats []protocol.Chat) (table styled.Table) {
	table.Add(styled.Faint, "ID", "USED", "FOLDER", "TITLE")
	for _, chat := range chats {
		title := words.Title(chat)
		switch {
		case chat.State != protocol.Idle:
			title += " (" + string(chat.State) + ")"
		case chat.Archived:
			title += " (archived)"
		case chat.Pinned:
			title += " (pinned)"
		}
		table.Add(styled.Plain, chat.ID, words.Ago(chat.UpdatedAt), words.Where(chat), title)
	}
	return table
}

func listHint(err error) error {
	if errors.Is(err, engine.ErrNoChat) {
		return fmt.Errorf("%w; `osagent list` shows the ids", err)
	}
	return err
}

type deleteCommand struct {
	IDs []string `arg:"" name:"id" complete:"chats" help:"A chat's id, or the start of that."`
	Yes bool     `short:"y" help:"Do not ask first. Only a terminal is ever asked."`
}

// Run deletes none unless it finds them all.
func (c deleteCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		var chats []protocol.Chat
		for _, id := range c.IDs {
			chat, err := e.Chats().Find(id)
			if err != nil {
				return listHint(err)
			}
			chats = append(chats, chat)
		}
		for _, chat := range chats {
			question := "Delete “" + words.Title(chat) + "” for good?"
			if chat.Workspace == "" {
				question += " The files in its scratch folder go with it."
			}
			if !c.Yes && stdio.CanAsk() && !stdio.Agrees(in.ctx, question) {
				if in.ctx.Err() != nil {
					return errInterrupted
				}
				stdio.Say("Kept " + chat.ID + ".")
			} else if err := e.DeleteChat(chat.ID); err == nil {
				stdio.Say("Deleted " + chat.ID + ", “" + words.Title(chat) + "”.")
			} else if !errors.Is(err, engine.ErrNoChat) { // it was named twice
				return err
			}
		}
		return nil
	})
}

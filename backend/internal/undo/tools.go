package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/protocol"
)

// ToolName is the tool that undoes. It takes the lease and keeps the history itself.
const ToolName = "file_undo"

type historyInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"default 10"`
}

type undoInput struct {
	Operation int    `json:"operation,omitempty" jsonschema:"an id from file_operation_history; default the latest"`
	Path      string `json:"path,omitempty" jsonschema:"undo only this file"`
}

// Tools returns the model's tools for one chat's history. resolve gives a name's full path.
func (h *History) Tools(chat string, resolve func(name string) (string, error)) []agent.Tool {
	return []agent.Tool{
		agent.NewTool(agent.Definition[historyInput]{
			Name: "file_operation_history", Description: "List this chat's operations that changed files.", Keywords: "undo revert changes log",
			About:   agent.About{Group: "Undo", Risk: agent.ReadOnly, Summary: "List what the chat has changed."},
			Effects: func(historyInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
			Run: func(ctx context.Context, in historyInput, _ io.Writer) agent.Result {
				return h.listForModel(ctx, chat, in.Limit)
			},
		}),
		agent.NewTool(agent.Definition[undoInput]{
			Name: ToolName, Description: "Undo one of this chat's operations, shell commands too.", Keywords: "revert restore rollback back recover deleted",
			About:     agent.About{Group: "Undo", Risk: agent.Mutating, Summary: "Take back one of its own changes."},
			Exclusive: true,
			Effects: func(in undoInput) agent.Effects {
				request, err := h.requestOf(chat, in, resolve)
				rows, _ := h.selected(request)
				effects := agent.Effects{Risk: agent.Mutating}
				for _, r := range rows {
					if r.Visible() && err == nil {
						effects.Writes = append(effects.Writes, r.Path)
					}
				}
				if len(effects.Writes) == 0 {
					effects.Risk = agent.ReadOnly
				}
				return effects
			},
			Run: func(ctx context.Context, in undoInput, _ io.Writer) agent.Result {
				request, err := h.requestOf(chat, in, resolve)
				var restored protocol.Restored
				if err == nil {
					restored, err = h.Restore(ctx, request)
				}
				return resultForModel(restored, err)
			},
		}),
	}
}

func (h *History) requestOf(chat string, in undoInput, resolve func(string) (string, error)) (request Request, err error) {
	request = Request{Chat: chat, ByModel: true, Selection: protocol.Selection{Operation: in.Operation}}
	q := scope(chat, "").and("status = 'done' AND visible AND attributed")
	if in.Path != "" {
		if request.Path, err = resolve(in.Path); err != nil {
			return request, err
		}
		q = q.and(inFolder, below(request.Path)...)
	}
	if in.Operation != 0 {
		return request, nil
	}
	db, err := h.database()
	if err == nil {
		err = db.Raw("SELECT ifnull(max(operation_id), -1) FROM changes JOIN operations ON operations.id = operation_id WHERE "+q.String(), q.values...).Scan(&request.Operation).Error
	}
	return request, err
}

func resultForModel(restored protocol.Restored, err error) agent.Result {
	if errors.Is(err, ErrNothing) {
		return agent.Fail("there is nothing like that to undo in this chat; see file_operation_history")
	} else if err != nil {
		return agent.Fail(err.Error())
	}
	const most = 8
	text := "Undone: " + Brief(restored.Files, restored.Total, most)
	if restored.Total == 0 {
		text = "Nothing was undone"
	}
	if len(restored.Left) == 0 {
		result := agent.OK(text)
		result.Display = agent.Display{Summary: fmt.Sprint(restored.Total, " undone"), Text: text}
		return result
	}
	text += fmt.Sprintf(". %d left alone, which only the user can force:", len(restored.Left))
	for _, left := range restored.Left[:min(len(restored.Left), most)] {
		text += fmt.Sprintf(" %s (%s);", left.Path, left.Reason)
	}
	return agent.Fail(text)
}

func (h *History) listForModel(ctx context.Context, chat string, limit int) agent.Result {
	const usual, most = 10, 30
	if limit <= 0 {
		limit = usual
	}
	operations, err := h.Operations(ctx, chat, "", min(limit, most))
	if err != nil {
		return agent.Fail(err.Error())
	}
	lines := []string{"No files have been changed in this chat."}
	if len(operations) > 0 {
		lines = nil
	}
	for _, operation := range operations {
		rows, err := h.rows("operation_id = ?", operation.ID)
		if err != nil {
			return agent.Fail(err.Error())
		}
		files := summarise(rows)
		line := fmt.Sprintf("%d. %.80s: %s", operation.ID, operation.Label, Brief(files, len(files), 3))
		if operation.Undone == operation.Paths {
			line += " [undone]"
		} else if operation.Undone > 0 {
			line += " [partly undone]"
		}
		lines = append(lines, line)
	}
	text := strings.Join(lines, "\n")
	return agent.Result{Content: text, Display: agent.Display{Text: text}}
}

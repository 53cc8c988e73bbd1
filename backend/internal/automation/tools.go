package automation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/protocol"
)

// The names of the model's tools.
const (
	CreateTool = "automation_create"
	listTool   = "automation_list"
	changeTool = "automation_change"
)

// ToolNames lists them, for the chats that may not have them.
func ToolNames() []string { return []string{CreateTool, listTool, changeTool} }

// Tools let the model of one chat keep automations. They cannot give one a grant.
type Tools struct {
	Book Book
	// Like has the agent, workspace and confinement that a new automation takes from the chat.
	Like protocol.AutomationPlan
	// Locate gives a name's full path.
	Locate func(name string) (string, error)
	// Asked is when the model made its call. "In two hours" counts from then, however long the approval takes.
	Asked func() time.Time
	// Served reports whether the service, which alone runs automations, is on.
	Served    func() bool
	MaxOutput int
}

type (
	createInput struct {
		Name     string   `json:"name"`
		Prompt   string   `json:"prompt" jsonschema:"the task for each run, without its time"`
		When     string   `json:"when,omitempty" jsonschema:"as in every Friday at 17:00, every 30 minutes, tomorrow at 9"`
		Watch    string   `json:"watch,omitempty" jsonschema:"instead of when: run when files land in this folder"`
		Patterns []string `json:"patterns,omitempty" jsonschema:"with watch: only files like *.pdf"`
		Folder   string   `json:"folder,omitempty" jsonschema:"where it works; default the watched or current folder"`
	}
	listInput struct {
		Name string `json:"name,omitempty" jsonschema:"for one, with its latest runs"`
	}
	changeInput struct {
		Name   string `json:"name"`
		Action string `json:"action,omitempty" jsonschema:"pause, resume or remove"`
		When   string `json:"when,omitempty" jsonschema:"new times"`
		Prompt string `json:"prompt,omitempty" jsonschema:"a new task"`
	}
)

// All returns the tools.
func (t Tools) All() []agent.Tool {
	return []agent.Tool{
		proposing(agent.Definition[createInput]{
			Name: CreateTool, Description: "Have a task run by itself later: at set times, or when files land in a folder.",
			Keywords: "schedule recurring cron remind reminder timer daily weekly every watch watcher automate",
			About:    agent.About{Group: "Automations", Risk: agent.Disruptive, Summary: "Set up a schedule or a watcher."},
		}, t.create),
		agent.NewTool(agent.Definition[listInput]{
			Name: listTool, Description: "List the schedules and watchers.", Keywords: "automations scheduled reminders history",
			About:   agent.About{Group: "Automations", Risk: agent.Sensitive, Summary: "List your schedules, watchers and webhooks."},
			Effects: func(listInput) agent.Effects { return agent.Effects{Risk: agent.Sensitive} },
			Run:     func(_ context.Context, in listInput, _ io.Writer) agent.Result { return result(t.list(in.Name)) },
		}),
		proposing(agent.Definition[changeInput]{
			Name: changeTool, Description: "Pause, resume, remove or change a schedule or watcher.", Keywords: "automation stop cancel delete reschedule reminder",
			About: agent.About{Group: "Automations", Risk: agent.Disruptive, Summary: "Change, pause, resume or remove one."},
		}, t.change),
	}
}

// proposal is a change to the book, worded for the user.
type proposal struct {
	action, preview string
	apply           func() (told string, err error)
}

// proposing makes a tool that carries out the very proposal that the gate was shown.
func proposing[Input any](definition agent.Definition[Input], propose func(Input) (proposal, error)) agent.Tool {
	var shown proposal
	var refusal error
	definition.Exclusive = true // so that no call comes between the two
	definition.Effects = func(in Input) agent.Effects {
		if shown, refusal = propose(in); refusal != nil {
			return agent.Effects{Risk: agent.ReadOnly}
		}
		return agent.Effects{Risk: agent.Standing, Action: shown.action, Preview: func() agent.Display { return agent.Display{Text: shown.preview} }}
	}
	definition.Run = func(context.Context, Input, io.Writer) agent.Result {
		if refusal != nil {
			return agent.Fail(refusal.Error())
		}
		return result(shown.apply())
	}
	return agent.NewTool(definition)
}

func result(text string, err error) agent.Result {
	if err != nil {
		return agent.Fail(err.Error())
	}
	return agent.Result{Content: text, Display: agent.Display{Text: text}}
}

// stoppedClock stands at one moment.
type stoppedClock struct {
	Clock
	at time.Time
}

func (c stoppedClock) Now() time.Time { return c.at }

// review checks a plan as of the model's call, and words it for the approval.
func (t Tools) review(plan protocol.AutomationPlan) (_ protocol.AutomationPlan, preview string, err error) {
	then := t.Book
	then.Clock = stoppedClock{then.Clock, t.Asked()}
	if plan, err = then.Check(plan); err != nil {
		return plan, "", err
	}
	var lines []string
	if plan.Schedule != nil {
		times, err := then.Preview(*plan.Schedule)
		if err != nil {
			return plan, "", err
		}
		lines = append(lines, "Next: "+sayNext(times.Next))
	}
	lines = append(lines, "It may change files in "+cmp.Or(plan.Workspace, "a scratch folder only")+", without asking.", "Each run is told:", plan.Prompt)
	return plan, strings.Join(lines, "\n"), nil
}

func sayNext(runs []protocol.NextRun) string {
	words := make([]string, len(runs))
	for i, run := range runs {
		words[i] = run.Words
	}
	return strings.Join(words, "; ")
}

// folder also takes "Downloads" for the one in the home folder.
func (t Tools) folder(name string) (string, error) {
	path, err := t.Locate(name)
	if err == nil {
		path, err = t.Book.Folder(path)
	}
	if err != nil {
		if inHome, homeErr := t.Book.Folder("~/" + name); homeErr == nil {
			return inHome, nil
		}
	}
	return path, err
}

func (t Tools) create(in createInput) (_ proposal, err error) {
	plan := t.Like
	plan.Name, plan.Prompt = in.Name, in.Prompt
	switch {
	case (in.When == "") == (in.Watch == ""):
		err = errors.New(`give either "when" or "watch"`)
	case in.When != "":
		plan.Schedule = &protocol.Schedule{When: in.When}
	default:
		plan.Workspace, err = t.folder(in.Watch)
		plan.Watch = &protocol.FolderWatch{Folder: plan.Workspace, Patterns: in.Patterns}
	}
	if in.Folder != "" && err == nil {
		plan.Workspace, err = t.folder(in.Folder)
	}
	if err != nil {
		return proposal{}, err
	}
	if _, err := t.Book.Find(plan.Name); err == nil {
		return proposal{}, fmt.Errorf("there is an automation named %q already; choose another name, or use %s", plan.Name, changeTool)
	}
	plan, preview, err := t.review(plan)
	return proposal{fmt.Sprintf("set up “%s”, to run by itself %s", plan.Name, Trigger(plan)), preview, func() (string, error) {
		saved, err := t.Book.Add(plan)
		if !t.Served() {
			return "Saved. " + line(saved) + " But the service is off, so tell the user to open OSagent or run `osagent serve`.", err
		}
		return "Saved. " + line(saved) + " Nothing more is needed now.", err
	}}, err
}

func (t Tools) change(in changeInput) (proposal, error) {
	found, err := t.Book.Find(in.Name)
	if err != nil {
		return proposal{}, fmt.Errorf("%w; see %s", err, listTool)
	}
	plan, edits := found.Plan, in.When != "" || in.Prompt != ""
	action := fmt.Sprintf("%s the automation “%s”", in.Action, plan.Name)
	switch {
	case in.Action == "remove" && !edits:
		return proposal{action + " and its history", plan.Prompt, func() (string, error) { return "Removed.", t.Book.Remove(found.ID) }}, nil
	case (in.Action == "pause" || in.Action == "resume") && !edits:
		return proposal{action, plan.Prompt, func() (string, error) { return "Done.", t.Book.Pause(found.ID, in.Action == "pause") }}, nil
	case !edits || in.Action != "":
		return proposal{}, errors.New(`give either an "action" (pause, resume or remove), or a new "when" or "prompt"`)
	case in.When != "" && plan.Schedule == nil:
		return proposal{}, errors.New("only a schedule has times")
	case in.When != "":
		plan.Schedule.When = in.When
	}
	plan.Prompt = cmp.Or(in.Prompt, plan.Prompt)
	plan, preview, err := t.review(plan)
	if len(found.Allows) > 0 {
		preview = "It keeps its leave to " + strings.Join(found.Allows, "; ") + ".\n" + preview
	}
	return proposal{fmt.Sprintf("change “%s”, which then runs %s", plan.Name, Trigger(plan)), preview, func() (string, error) {
		saved, err := t.Book.Replace(found.ID, plan)
		return "Saved. " + line(saved), err
	}}, err
}

func line(automation protocol.Automation) string {
	text := fmt.Sprintf("%q runs %s", automation.Plan.Name, automation.Trigger)
	if automation.Paused {
		text += ", but is paused"
	} else if len(automation.Next) > 0 {
		text += ", next " + automation.Next[0].Words
	}
	return strings.TrimSpace(text + ". " + automation.Problem)
}

// list leaves out what runs have answered, since a stranger's text may have steered that.
func (t Tools) list(name string) (string, error) {
	var lines []string
	if name == "" {
		all, err := t.Book.List("")
		if err != nil || len(all) == 0 {
			return "There are none.", err
		}
		for _, automation := range all {
			lines = append(lines, line(automation))
		}
	} else {
		found, err := t.Book.Find(name)
		if err != nil {
			return "", err
		}
		runs, err := t.Book.History(found.ID, 5)
		if err != nil {
			return "", err
		}
		lines = append(lines, line(found), fmt.Sprintf("Prompt: %.1000s", found.Plan.Prompt))
		for _, run := range runs {
			lines = append(lines, fmt.Sprintf("%s: %s, %d changes", run.Due.Local().Format("2006-01-02 15:04"), run.State, run.Changed))
		}
	}
	size := 0
	for i, next := range lines {
		if size += len(next) + 1; size > t.MaxOutput {
			lines = append(lines[:i], fmt.Sprintf("[and %d more]", len(lines)-i))
			break
		}
	}
	return strings.Join(lines, "\n"), nil
}

// Package toolbox describes the tools to the user, and takes away those that are switched off.
package toolbox

import (
	"encoding/json"
	"slices"

	"osagent/assets"
	"osagent/backend/agent"
	"osagent/backend/model"
)

// The risk classes, as the table below has them.
const (
	reads   = agent.ReadOnly
	looks   = agent.Sensitive
	changes = agent.Mutating
	runs    = agent.Script
	acts    = agent.Disruptive
	// keeps changes only what OSagent itself keeps, with revisions. The gate takes it as looks.
	keeps agent.Risk = "keeps"
)

// riskWords has the values of protocol.ToolInfo.Risk.
var riskWords = map[agent.Risk]string{reads: "reads", looks: "reads", changes: "changes", keeps: "changes", runs: "runs", acts: "acts"}

type entry struct {
	name        string
	risk        agent.Risk
	description string
}

// groups is in the order shown. A model's description of a tool is too terse for people.
var groups = []struct {
	title string
	tools []entry
}{
	{"Files", []entry{
		{"read_file", reads, "Read a text file or a document, look at an image, or list a folder."},
		{"query_table", reads, "Work out totals from a CSV file or a spreadsheet, with SQL."},
		{"find_files", reads, "Find files by name."},
		{"search_files", reads, "Search inside text files."},
		{"file_info", reads, "See a file’s size and dates, and when a photo was taken."},
		{"disk_usage", reads, "See what takes the space in a folder."},
		{"share_artifact", reads, "Hand you a file, as a card in the chat."},
		{"write_file", changes, "Create or replace a text file."},
		{"edit_file", changes, "Change a passage in a text file."},
		{"multi_edit", changes, "Make several changes to one text file at once."},
		{"move_files", changes, "Move and rename files and folders, never overwriting one."},
	}},
	{"Office documents", []entry{
		{"artifact_create", changes, "Make a Word, Excel, PowerPoint or PDF file, or a chart."},
		{"artifact_revise", changes, "Change part of one, keeping the rest as it is."},
		{"artifact_inspect", reads, "List its paragraphs, slides or cells."},
		{"artifact_adopt", reads, "Keep a file as it is now, as a revision."},
		{"artifact_history", reads, "List a file’s revisions."},
		{"artifact_restore", changes, "Bring back an earlier revision."},
	}},
	{"Knowledge", []entry{
		{"doc_search", reads, "Search the folders that you have had indexed."},
		{"doc_list", reads, "List the files in those folders."},
		{"doc_inspect", reads, "Read on in one of those files."},
	}},
	{"Commands", []entry{
		{"bash", runs, "Run commands and scripts."},
		{"script", runs, "Run Python or Lua code."},
		{"job_list", reads, "List the commands that run in the background."},
		{"job_output", reads, "Read what a background command has printed."},
		{"job_stop", runs, "Stop one of the chat’s background commands."},
	}},
	{"Web", []entry{
		{"web_search", looks, "Search the web, through the provider that you chose."},
		{"web_fetch", looks, "Read a web page. It asks, unless you or a search gave the address."},
		{"browser_open", looks, "Open a page in a browser of its own."},
		{"browser_observe", reads, "Look at that page."},
		{"browser_extract", changes, "Take its text, links or tables, and save a table."},
		{"browser_act", acts, "Click and type there. It asks before it submits."},
		{"browser_close", reads, "Close that browser."},
	}},
	{"Memory and skills", []entry{
		{"memory", keeps, "Remember things about you for later chats."},
		{"session_search", looks, "Search your earlier chats."},
		{"skill_search", reads, "Find a skill that fits the task."},
		{"skill_draft", keeps, "Draft a skill, for you to review."},
	}},
	{"Undo", []entry{
		{"file_operation_history", reads, "List what the chat has changed."},
		{"file_undo", changes, "Take back one of its own changes."},
	}},
	{"Git", []entry{
		{"git_status", reads, "See a repository’s branch and changed files."},
		{"git_diff", reads, "See what has changed since the last commit."},
		{"git_commit", runs, "Make a commit in your name, which runs the repository’s hooks."},
	}},
	{"Privacy", []entry{
		{"detect_pii", reads, "Find personal details and secret keys in text files."},
		{"redact_file", changes, "Black out personal details and secret keys in a text file."},
	}},
	{"This computer", []entry{
		{"datetime_now", reads, "Tell the date and time."},
		{"system_status", reads, "See the system, processor, memory and battery."},
		{"storage_list", reads, "See the disks and their free space."},
		{"display_list", reads, "See which screens are connected."},
		{"list_processes", looks, "See which programs are running."},
		{"open", acts, "Open a file, folder, app or web page on your screen."},
		{"quit_app", acts, "Ask an app to quit."},
		{"clipboard_write", acts, "Put text on your clipboard."},
	}},
	{"Automations", []entry{
		{"automation_list", looks, "List your schedules, watchers and webhooks."},
		{"automation_create", acts, "Set up a schedule or a watcher."},
		{"automation_change", acts, "Change, pause, resume or remove one."},
	}},
	{"Planning", []entry{
		{"todo", reads, "Show a checklist during a long task."},
		{"run_subagent", reads, "Hand a task to a sub-agent, whose own calls are judged like any other."},
		{"read_subagent", reads, "Read what a sub-agent did."},
		{"clarify", reads, "Ask you a question when it cannot go on."},
		{"complete", reads, "End a long task with a summary, which is checked against the record."},
	}},
}

// BuiltIn returns the names that an extension's tool cannot have.
func BuiltIn() []string {
	names := []string{"find_tools", "use_tool"}
	for _, group := range groups {
		for _, tool := range group.tools {
			names = append(names, tool.name)
		}
	}
	return names
}

// Without removes the named tools, in place.
func Without(tools []agent.Tool, names ...string) []agent.Tool {
	return slices.DeleteFunc(tools, func(tool agent.Tool) bool { return slices.Contains(names, tool.Name()) })
}

// Keep leaves, in place, the tools that are switched on.
func Keep(tools []agent.Tool, on func(name string) bool) []agent.Tool {
	return slices.DeleteFunc(tools, func(tool agent.Tool) bool { return !on(tool.Name()) })
}

// Example returns the fullest exchange that shows how tools are called, and teaches none that is switched off.
func Example(on func(name string) bool) ([]model.Message, error) {
	teachesOff := func(message model.Message) bool {
		return slices.ContainsFunc(message.ToolCalls, func(call model.ToolCall) bool { return !on(call.Name) })
	}
	for _, written := range [][]byte{assets.ToolExample, assets.ReadingExample} {
		var exchange []model.Message
		if err := json.Unmarshal(written, &exchange); err != nil || !slices.ContainsFunc(exchange, teachesOff) {
			return exchange, err
		}
	}
	return nil, nil
}

// Package hooks runs the commands that config.json sets for events. A hook can block or change a
// call or its result, or observe. It can approve nothing: the gate comes after it.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
)

// The events, as config.json names them.
const (
	PreTool      = "preToolUse"
	PostTool     = "postToolUse"
	SessionStart = "onSessionStart"
	SessionEnd   = "onSessionEnd"
	TurnStart    = "onTurnStart"
	TurnEnd      = "onTurnEnd"
	PreModel     = "onPreModel"
	PostModel    = "onPostModel"
	Compaction   = "onCompaction"
)

var events = []string{PreTool, PostTool, SessionStart, SessionEnd, TurnStart, TurnEnd, PreModel, PostModel, Compaction}

const (
	defaultSeconds = 10
	mostSeconds    = 600
)

// Hook is one entry.
type Hook struct {
	protocol.Hook
	// argv is set if the command is a list, and so needs no shell.
	argv []string
	// when is the event that it is taken to be for, even if Event is none.
	when string
}

func (h Hook) sees(event, tool string) bool {
	return h.Enabled && h.when == event && (len(h.Tools) == 0 || config.Matches(h.Tools, tool))
}

// Parse reads every entry, in order. One that cannot be used has a Problem, and
// still Blocks if it may have been meant to.
func Parse(settings config.Hooks) (all []Hook) {
	for i, entry := range settings.Entries {
		h := parseEntry(entry.Event, entry.Written)
		if entry.Event == "" {
			h.when, h.Event, h.Blocks, h.Problem = PreTool, "unnamed", true, `"hooks" must be an object of events, such as {"preToolUse": ["COMMAND"]}`
		}
		h.Number = i + 1
		all = append(all, h)
	}
	return all
}

func oneLine(written []byte) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(string(written)), " "))
}

// eventNamed forgives case, separators and a missing "on". Any other name that speaks
// of tools, or is a key of an entry, is taken for a hook that was meant to block.
func eventNamed(name string) (event string, known bool) {
	plain := func(name string) string {
		return strings.TrimPrefix(strings.NewReplacer("_", "", "-", "", ":", "").Replace(strings.ToLower(name)), "on")
	}
	for _, event := range events {
		if plain(event) == plain(name) {
			return event, true
		}
	}
	speaksOf := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(plain(name), word) })
	}
	if speaksOf("session", "turn", "model", "compact") || !speaksOf("tool", "use", "pre", "post", "before", "after", "call", "command") {
		return "", false
	}
	return PreTool, false
}

func parseEntry(name string, entry json.RawMessage) Hook {
	when, known := eventNamed(name)
	h := Hook{when: when, Hook: protocol.Hook{Event: when, TimeoutSeconds: defaultSeconds, Enabled: true, Blocks: when == PreTool || when == PostTool}}
	var fields map[string]json.RawMessage
	if json.Unmarshal(entry, &fields) != nil {
		fields = map[string]json.RawMessage{"command": entry}
	}
	var problem error
	if !known {
		h.Event, problem = name, fmt.Errorf("there is no event %q; the events are %s", name, strings.Join(events, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		problem = cmp.Or(problem, h.set(key, fields[key]))
	}
	if strings.TrimSpace(h.Command) == "" {
		h.Command, problem = oneLine(entry), cmp.Or(problem, errors.New(`it has no "command"`))
	}
	if problem != nil {
		h.Problem = problem.Error()
	}
	return h
}

// set leaves the hook as it was if the value cannot be used.
func (h *Hook) set(key string, value json.RawMessage) error {
	var (
		text   string
		list   []string
		number int
		on     bool
	)
	isText, isList := json.Unmarshal(value, &text) == nil, json.Unmarshal(value, &list) == nil
	switch key {
	case "command":
		switch {
		case isText:
			h.Command = text
		case isList && len(list) > 0:
			h.Command, h.argv = strings.Join(list, " "), list
		default:
			return errors.New(`"command" must be a text for the shell, or a list of a program and its arguments`)
		}
	case "tools":
		if isText {
			list, isList = []string{text}, true
		}
		if !isList || len(list) == 0 || slices.ContainsFunc(list, badPattern) {
			return errors.New(`"tools" must be a list of names, in which * stands for any text, such as ["bash", "git_*"]`)
		} else if h.when != PreTool && h.when != PostTool {
			return errors.New(`"tools" goes only with preToolUse and postToolUse`)
		}
		h.Tools = list
	case "timeoutSeconds":
		if json.Unmarshal(value, &number) != nil || number < 1 || number > mostSeconds {
			return fmt.Errorf(`"timeoutSeconds" must be a whole number from 1 to %d`, mostSeconds)
		}
		h.TimeoutSeconds = number
	case "enabled", "observe":
		if json.Unmarshal(value, &on) != nil || string(value) == "null" {
			return fmt.Errorf("%q must be true or false", key)
		}
		if key == "enabled" {
			h.Enabled = on
		} else {
			h.Blocks = h.Blocks && !on
		}
	default:
		return fmt.Errorf("a hook has no %q; its keys are command, tools, timeoutSeconds, observe and enabled", key)
	}
	return nil
}

// badPattern refuses what could never fit a tool, such as a regular expression, which would quietly guard nothing.
func badPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err != nil || pattern == "" || strings.ContainsAny(pattern, "|, ()^$") || strings.Contains(pattern, ".*")
}

package config

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"osagent/backend/internal/fault"
	"osagent/internal/datadir"
)

// ErrNoHook means that there is none of that number.
var ErrNoHook = fault.New(fault.Missing, "there is no hook with that number; `osagent hooks` lists them")

// Hooks is kept as it was written, so that a broken entry leaves the other settings readable.
type Hooks struct {
	Entries []HookEntry `json:"-"`
}

// HookEntry is one hook. Without an Event, it is a value of "hooks" that is not an object.
type HookEntry struct {
	Event   string
	Written json.RawMessage
}

// UnmarshalJSON takes any value. A key that is written twice loses nothing.
func (h *Hooks) UnmarshalJSON(data []byte) error {
	tree, err := hujson.Parse(data)
	for _, slot := range hookSlots(&tree) {
		h.Entries = append(h.Entries, HookEntry{slot.event, hujson.Value{Value: slot.value.Value}.Pack()})
	}
	return err
}

// hookSlot is where an entry is written: in a list, or else alone.
type hookSlot struct {
	event string
	value *hujson.Value
	list  *hujson.Array
	index int
}

func hookSlots(hooks *hujson.Value) (slots []hookSlot) {
	add := func(event string, value *hujson.Value) {
		if list, isList := value.Value.(*hujson.Array); isList {
			for i := range list.Elements {
				slots = append(slots, hookSlot{event, &list.Elements[i], list, i})
			}
		} else if value.Value != nil && value.Value.Kind() != 'n' {
			slots = append(slots, hookSlot{event: event, value: value})
		}
	}
	object, isObject := hooks.Value.(*hujson.Object)
	if !isObject {
		add("", hooks)
		return slots
	}
	for i := range object.Members {
		add(object.Members[i].Name.Value.(hujson.Literal).String(), &object.Members[i].Value)
	}
	return slots
}

// AddHook puts an entry after the others of its event.
func AddHook(dir datadir.Dir, entry HookEntry) error {
	return editTree(dir, func(root *hujson.Object) error {
		added, err := hujson.Parse(entry.Written)
		if err != nil {
			return err
		}
		hooks := member(root, "hooks", 0)
		if len(hookSlots(hooks)) == 0 && hooks.Value.Kind() != '{' {
			hooks.Value = &hujson.Object{}
		}
		events, isObject := hooks.Value.(*hujson.Object)
		if !isObject {
			return errors.New(`"hooks" is not an object in { }`)
		}
		slot := member(events, entry.Event, 1)
		list, isList := slot.Value.(*hujson.Array)
		if !isList {
			if list = (&hujson.Array{}); slot.Value.Kind() != 'n' {
				list.Elements = []hujson.Value{{Value: slot.Value}}
			}
		}
		added.BeforeExtra = hujson.Extra(strings.TrimRight(string(list.AfterExtra), " \t\n") + "\n      ")
		list.Elements, list.AfterExtra, slot.Value = append(list.Elements, added), hujson.Extra("\n    "), list
		return nil
	})
}

// RemoveHook takes a number from 1, in the order of Entries. It keeps the comments that stood before the entry.
func RemoveHook(dir datadir.Dir, number int) error {
	return editHook(dir, number, func(slot hookSlot) {
		if slot.list == nil {
			slot.value.Value = &hujson.Array{}
			return
		}
		after := &slot.list.AfterExtra
		if slot.index+1 < len(slot.list.Elements) {
			after = &slot.list.Elements[slot.index+1].BeforeExtra
		}
		keepComments(slot.value.BeforeExtra, after)
		slot.list.Elements = slices.Delete(slot.list.Elements, slot.index, slot.index+1)
	})
}

// EnableHook switches one on or off, by its number.
func EnableHook(dir datadir.Dir, number int, on bool) error {
	return editHook(dir, number, func(slot hookSlot) {
		object, isObject := slot.value.Value.(*hujson.Object)
		if !isObject {
			object = &hujson.Object{}
			member(object, "command", 3).Value, slot.value.Value = slot.value.Value, object
		}
		member(object, "enabled", 3).Value = hujson.Bool(on)
	})
}

func editHook(dir datadir.Dir, number int, change func(hookSlot)) error {
	found := false
	err := editTree(dir, func(root *hujson.Object) error {
		var slots []hookSlot
		for i, each := range root.Members {
			if strings.EqualFold(each.Name.Value.(hujson.Literal).String(), "hooks") {
				slots = append(slots, hookSlots(&root.Members[i].Value)...)
			}
		}
		if found = number >= 1 && number <= len(slots); found {
			change(slots[number-1])
		}
		return nil
	})
	if err == nil && !found {
		return ErrNoHook
	}
	return err
}

func editTree(dir datadir.Dir, change func(root *hujson.Object) error) error {
	return rewrite(dir, func(text string) (string, error) {
		tree, err := parseTree(text)
		if err == nil {
			err = change(tree.Value.(*hujson.Object))
		}
		if err != nil {
			return "", err
		}
		return string(tree.Pack()), nil
	})
}

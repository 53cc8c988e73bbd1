package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"

	"osagent/backend/internal/textfile"
	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

const maxFileBytes = 4 << 20

// Load reads the settings. A missing or empty file gives the defaults.
func Load(dir datadir.Dir) (Config, error) {
	text, _, err := read(dir.Config())
	if err != nil {
		return Config{}, unreadable(dir, err)
	}
	config, err := parse(text)
	if err != nil {
		return Config{}, unreadable(dir, err)
	}
	return config, nil
}

// Change sets one key, named as in "model.url", to a JSON value. Without a value, it removes the key.
type Change struct {
	Key   string
	Value json.RawMessage
	// Within are the further steps to the key, for names that the user chose, which may hold dots.
	Within []string
}

// Set returns a Change to a string.
func Set(key, value string) Change {
	return Change{Key: key, Value: json.RawMessage(hujson.String(value))}
}

// Save applies changes atomically, keeping comments, layout and unknown keys. It
// leaves the file alone if it cannot be parsed, or would not load afterwards.
func Save(dir datadir.Dir, changes ...Change) error {
	return rewrite(dir, func(text string) (string, error) { return edit(text, changes) })
}

func rewrite(dir datadir.Dir, edit func(text string) (string, error)) error {
	lock := flock.New(dir.Runtime("config.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	path := dir.Config()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a dotfiles folder stays a link
	}
	text, format, err := read(path)
	before := text
	if err == nil {
		text, err = edit(text)
	}
	if err != nil {
		return unreadable(dir, err)
	}
	if _, err := parse(text); err != nil {
		if _, already := parse(before); already != nil {
			return unreadable(dir, already)
		}
		_, reason, _ := strings.Cut(err.Error(), ": ") // the line is one that was never written
		return errors.New(reason)
	}
	data, err := format.Encode(format.Native(text))
	if err != nil {
		return unreadable(dir, err)
	}
	return atomicfile.Write(path, data, 0o600)
}

func unreadable(dir datadir.Dir, err error) error {
	return fmt.Errorf("%s: %w. The file was left as it is; mend it and try again", dir.Config(), err)
}

// read returns the file's text with Unix line ends. It always holds a value.
func read(path string) (string, textfile.Format, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "{}\n", textfile.Plain, nil
	} else if err != nil {
		return "", textfile.Format{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return "", textfile.Format{}, err
	}
	if len(data) > maxFileBytes {
		return "", textfile.Format{}, fmt.Errorf("it is larger than %d MB", maxFileBytes>>20)
	}
	text, format, err := textfile.Decode(data)
	if text = format.Unix(text); text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n" // hujson wants a last // comment ended
	}
	if value, err := hujson.Parse([]byte(text + "{}")); err == nil && value.StartOffset == len(text) {
		text += "{}\n" // there was nothing but space and comments
	}
	return text, format, err
}

func parseTree(text string) (hujson.Value, error) {
	tree, err := hujson.Parse([]byte(text))
	if err != nil {
		return tree, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if tree.Value.Kind() != '{' {
		return tree, errors.New("line 1: the settings must be inside { }")
	}
	return tree, nil
}

func parse(text string) (Config, error) {
	tree, err := parseTree(text)
	if err != nil {
		return Config{}, err
	}
	tree.Standardize() // keeps every offset
	lineAt := func(offset int) int { return 1 + strings.Count(text[:min(offset, len(text))], "\n") }
	config := Default()
	err = json.Unmarshal(tree.Pack(), &config)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Config{}, fmt.Errorf("line %d: %s must be %s", lineAt(int(mismatch.Offset)), strings.ReplaceAll(mismatch.Field, ".Endpoint", ""), describe(mismatch.Type))
	} else if err != nil {
		return Config{}, err
	}
	if key, err := config.check(); err != nil {
		if value := tree.Find("/" + strings.ReplaceAll(key, ".", "/")); value != nil {
			key = fmt.Sprintf("line %d: %s", lineAt(value.StartOffset), key)
		}
		return Config{}, fmt.Errorf("%s: %w", key, err)
	}
	return config, nil
}

func describe(kind reflect.Type) string {
	switch kind.Kind() {
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Int:
		return "a whole number, without quotes"
	case reflect.String:
		return "text in double quotes"
	case reflect.Slice:
		return "a list in [ ]"
	default:
		return "an object in { }"
	}
}

func edit(text string, changes []Change) (string, error) {
	tree, err := parseTree(text)
	if err != nil {
		return "", err
	}
	for _, change := range changes {
		path := append(strings.Split(change.Key, "."), change.Within...)
		if change.Value == nil {
			remove(&tree, path)
			continue
		}
		value, err := hujson.Parse(change.Value)
		if err != nil {
			return "", err
		}
		node := &tree
		for depth, name := range path {
			if node.Value.Kind() == 'n' {
				node.Value = &hujson.Object{}
			}
			object, ok := node.Value.(*hujson.Object)
			if !ok {
				return "", fmt.Errorf("%s cannot be set, because what should hold it is not an object in { }", change.Key)
			}
			node = member(object, name, depth)
		}
		node.Value = value.Value
	}
	return string(tree.Pack()), nil
}

// remove keeps the comments that stood before the key.
func remove(node *hujson.Value, path []string) {
	object, ok := node.Value.(*hujson.Object)
	for i := 0; ok && i < len(object.Members); i++ {
		found := &object.Members[i]
		switch {
		case !strings.EqualFold(found.Name.Value.(hujson.Literal).String(), path[0]):
		case len(path) > 1:
			remove(&found.Value, path[1:])
		default:
			after := &object.AfterExtra
			if i+1 < len(object.Members) {
				after = &object.Members[i+1].Name.BeforeExtra
			}
			keepComments(found.Name.BeforeExtra, after)
			object.Members = slices.Delete(object.Members, i, i+1)
			i--
		}
	}
}

// keepComments moves any that stood before something that is removed to what came after it.
func keepComments(before hujson.Extra, after *hujson.Extra) {
	if comments := strings.TrimRight(string(before), " \t\n"); comments != "" {
		*after = hujson.Extra(comments + "\n" + strings.TrimPrefix(string(*after), "\n"))
	}
}

// member finds name as encoding/json does (the last one, in any case), or adds it
// as null on a line of its own.
func member(object *hujson.Object, name string, depth int) *hujson.Value {
	for i := len(object.Members) - 1; i >= 0; i-- {
		if strings.EqualFold(object.Members[i].Name.Value.(hujson.Literal).String(), name) {
			return &object.Members[i].Value
		}
	}
	indent := "\n" + strings.Repeat("  ", depth)
	// Comments before the closing brace belong to what was last until now.
	before := hujson.Extra(strings.TrimRight(string(object.AfterExtra), " \t\n") + indent + "  ")
	object.AfterExtra = hujson.Extra(indent)
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	})
	return &object.Members[len(object.Members)-1].Value
}

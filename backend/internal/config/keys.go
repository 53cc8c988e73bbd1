package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Setting is one key, with its value as JSON.
type Setting struct {
	Key   string
	Value json.RawMessage
	kind  reflect.Type
}

// Flat returns every key that holds a value, in the order of Config. Profiles and prices are left out.
func (c Config) Flat() []Setting {
	return slices.DeleteFunc(flatten("", reflect.ValueOf(c)), func(setting Setting) bool { return setting.Key == "providers" || setting.Key == PricesKey })
}

func flatten(prefix string, value reflect.Value) (flat []Setting) {
	for field, inner := range value.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-":
		case field.Anonymous:
			flat = append(flat, flatten(prefix, inner)...)
		case field.Type.Kind() == reflect.Struct:
			flat = append(flat, flatten(prefix+name+".", inner)...)
		default:
			data, _ := json.Marshal(inner.Interface()) // text, numbers and lists of them always encode
			if field.Type.Kind() == reflect.Slice && inner.Len() == 0 {
				data = []byte("[]")
			}
			flat = append(flat, Setting{Key: prefix + name, Value: data, kind: field.Type})
		}
	}
	return flat
}

// Text returns the value as Parse takes it.
func (s Setting) Text() (text string) {
	if json.Unmarshal(s.Value, &text) != nil {
		return string(s.Value)
	}
	return text
}

// Parse reads a value as it is typed in a shell: text without quotes, on or off for a
// switch, and commas between the items of a list. JSON is taken too.
func (s Setting) Parse(text string) (Change, error) {
	change, kind := Change{Key: s.Key}, s.kind
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	switch trimmed := strings.TrimSpace(text); kind.Kind() {
	case reflect.String:
		return Set(s.Key, trimmed), nil
	case reflect.Bool:
		on, known := map[string]bool{"true": true, "on": true, "yes": true, "1": true, "false": false, "off": false, "no": false, "0": false}[strings.ToLower(trimmed)]
		if change.Value = strconv.AppendBool(nil, on); !known {
			return change, fmt.Errorf("%s is true or false, not %q", s.Key, text)
		}
	case reflect.Int:
		number, err := strconv.Atoi(trimmed)
		if change.Value = strconv.AppendInt(nil, int64(number), 10); err != nil {
			return change, fmt.Errorf("%s is a whole number in plain digits, not %q", s.Key, text)
		}
	default:
		if change.Value = json.RawMessage(trimmed); kind.Kind() == reflect.Slice && !strings.HasPrefix(trimmed, "[") {
			items := []string{}
			for item := range strings.SplitSeq(trimmed, ",") {
				if item = strings.TrimSpace(item); item != "" {
					items = append(items, item)
				}
			}
			change.Value, _ = json.Marshal(items) // text always encodes
		}
		if json.Unmarshal(change.Value, reflect.New(kind).Interface()) != nil {
			return change, fmt.Errorf("%s must be %s, written as JSON", s.Key, describe(kind))
		}
	}
	return change, nil
}

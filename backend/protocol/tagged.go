package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// Variant is one member of a union.
type Variant interface {
	// Tag names the member on the wire.
	Tag() string
}

// Tagged holds a Record, an Event or a Change, and is written as {"type": tag, "data": value}.
type Tagged[V Variant] struct {
	Value V
}

type envelope[Data any] struct {
	Type string `json:"type"`
	Data Data   `json:"data"`
}

// MarshalJSON implements json.Marshaler.
func (t Tagged[V]) MarshalJSON() ([]byte, error) {
	if Variant(t.Value) == nil {
		return nil, errors.New("it holds no value")
	}
	return json.Marshal(envelope[V]{Type: t.Value.Tag(), Data: t.Value})
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tagged[V]) UnmarshalJSON(data []byte) error {
	var raw envelope[json.RawMessage]
	err := json.Unmarshal(data, &raw)
	if err == nil {
		t.Value, err = Decode[V](raw.Type, raw.Data)
	}
	return err
}

// Decode reads the Record, Event or Change with this tag.
func Decode[V Variant](tag string, data []byte) (V, error) {
	kinds := []Variant{Change{}}
	for _, record := range Records() {
		kinds = append(kinds, record)
	}
	for _, event := range Events() {
		kinds = append(kinds, event)
	}
	for _, kind := range kinds {
		if _, member := kind.(V); member && kind.Tag() == tag {
			value := reflect.New(reflect.TypeOf(kind))
			err := json.Unmarshal(data, value.Interface())
			return value.Elem().Interface().(V), err
		}
	}
	var none V
	return none, fmt.Errorf("unknown type %q, perhaps from a newer OSagent", tag)
}

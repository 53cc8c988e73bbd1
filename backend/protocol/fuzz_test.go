package protocol

import (
	"encoding/json"
	"testing"
)

func FuzzAnEventIsWrittenAsItWasRead(f *testing.F) {
	for _, record := range Records() {
		data, _ := json.Marshal(Tagged[Event]{Value: Entry{Body: Tagged[Record]{Value: record}}})
		f.Add(data)
	}
	f.Add([]byte(`{"type":"snapshot","data":{"entries":[{}]}}`))
	f.Add([]byte(`{"type":"entry","data":{"body":null}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var event, again Tagged[Event]
		if json.Unmarshal(data, &event) != nil {
			return
		}
		if written, err := json.Marshal(event); err == nil && json.Unmarshal(written, &again) != nil {
			t.Errorf("%s cannot be read back", written)
		}
	})
}

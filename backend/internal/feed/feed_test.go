package feed

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"osagent/backend/protocol"
)

func TestALateWatcherGetsWhatIsLiveAndThenTheRest(t *testing.T) {
	var f Feed
	for _, event := range []protocol.Event{protocol.TextDelta{Delta: "void"}, protocol.Retry{Text: "again"}, protocol.TextDelta{Delta: "a"}} {
		f.Publish(event)
	}
	watcher := f.Watch(protocol.Snapshot{})
	f.Publish(protocol.TextDelta{Delta: "b"})
	f.Publish(protocol.TextDelta{Delta: "c"})
	got, err := watcher.Next(t.Context())
	if want := []protocol.Event{protocol.Snapshot{Live: protocol.Live{Text: "a"}}, protocol.TextDelta{Delta: "bc"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("events = %+v, %v", got, err)
	}
}

func TestAFloodOfOutputKeepsOnlyItsEnd(t *testing.T) {
	var f Feed
	watcher := f.Watch(protocol.Snapshot{})
	for range 100 {
		f.Publish(protocol.OutputDelta{CallID: "a", Delta: strings.Repeat("世", 1000)})
	}
	f.Publish(protocol.OutputDelta{CallID: "a", Delta: "end"})
	events, _ := watcher.Next(t.Context())
	if got := events[1].(protocol.OutputDelta).Delta; len(got) > protocol.MaxLiveOutput || !strings.HasSuffix(got, "end") || !utf8.ValidString(got) {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestALaggingWatcherIsToldRatherThanLeftWithAGap(t *testing.T) {
	var f Feed
	watcher := f.Watch(protocol.Snapshot{})
	for range maxBacklog + 5 {
		f.Publish(protocol.Activity{})
	}
	if events, err := watcher.Next(t.Context()); len(events) > 0 || !errors.Is(err, errLagging) {
		t.Errorf("%d events, %v", len(events), err)
	}
}

package leak

import (
	"reflect"
	"strings"
	"testing"
)

const hermes = "<tool_call>\n{\"name\":\"read\",\"arguments\":{\"path\":\"a\"}}\n</tool_call>"

var formats = []string{
	hermes,
	strings.TrimSuffix(hermes, "}\n</tool_call>"),
	"<tool_call>\n<function=read>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>",
	"<function=read><parameter=path>a</parameter></function></tool_call>",
	"<function=read><parameter=path>a</function>",
	"<tool_call>\n<function=read>\n<parameter=path>\na\n",
	`{"name":"read","parameters":{"path":"a"}}`,
	`<|python_tag|>{"type":"function","name":"read","parameters":{"path":"a"}}<|eom_id|>`,
	`[TOOL_CALLS][{"name":"read","arguments":{"path":"a"},"id":"abc123xyz"}]`,
	`[{"name":"read","arguments":{"path":"a"}}]`,
	`[TOOL_CALLS]read[ARGS]{"path":"a"}`,
	`<|tool_call>call:read{path:<|"|>a<|"|>}<tool_call|>`,
	`<|channel|>commentary to=functions.read <|constrain|>json<|message|>{"path":"a"}<|call|>`,
	`<|start|>assistant to=functions.read<|channel|>commentary json<|message|>{"path":"a"}`,
	`commentary to=functions.read json{"path":"a"}`,
	`<tool_call>read<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>`,
	`[TOOL_REQUEST]{"name":"read","arguments":{"path":"a"}}[END_TOOL_REQUEST]`,
}

func known(name string) bool { return name == "read" }

// read sorts text that arrives in pieces of this size, and returns what is left on show.
func read(text string, size int) (reply Reply, shown string) {
	r := Reader{Known: known, OnText: func(s string) { shown += s }, OnReasoning: func(string) {}, OnWithdraw: func() { shown = "" }}
	for ; text != ""; text = text[min(size, len(text)):] {
		r.Write(text[:min(size, len(text))])
	}
	reply = r.Finish(false)
	return reply, shown
}

func TestEveryFormatIsOneCallAndShowsNoMarkup(t *testing.T) {
	for _, format := range formats {
		for _, prose := range []string{"", "I will look.\n"} {
			reply, shown := read(prose+format, 3)
			if len(reply.Calls) != 1 || reply.Calls[0].Name != "read" || strings.ReplaceAll(reply.Calls[0].Arguments, " ", "") != `{"path":"a"}` ||
				shown != prose || reply.Text != strings.TrimSpace(prose) {
				t.Errorf("%s:\n%+v, showing %q", prose+format, reply, shown)
			}
		}
		if reply, _ := read("```json\n"+format+"\n```", 3); format[0] != 'c' && (len(reply.Calls) != 1 || reply.Text != "") {
			t.Errorf("%s alone in a fence: %+v", format, reply)
		}
	}
	if reply, _ := read(hermes+"\n"+hermes+" Done.", 3); len(reply.Calls) != 2 || reply.Text != "Done." {
		t.Errorf("two calls: %+v", reply)
	}
}

func TestQuotesAndUnknownToolsStayText(t *testing.T) {
	texts := []string{
		"Use `<tool_call>read</tool_call>` or `</think>`.", "The </think> tag ends it, and <think> starts it.", "a < b [1] ~ <",
		"<tool_call>read is a tag and a word", `{"name":"read"}`, `{"name":"read","description":"d","parameters":{}}`,
		`{"name":"read","arguments":{}}` + "\nis what I would send.", "call: me", "````\n```\n" + hermes + "\n````\nSee?",
	}
	for _, format := range formats {
		texts = append(texts, "It holds:\n```\n"+format+"\n```\nThat is all.", "```\n"+format+"\n```\nis what it holds.", strings.ReplaceAll(format, "read", "other"))
	}
	for _, text := range texts {
		if reply, shown := read(text, 3); reply.Calls != nil || reply.Text != text || shown != text {
			t.Errorf("%s:\n%+v, showing %q", text, reply, shown)
		}
	}
}

var thoughts = []string{
	"<think>\nhm\n</think>\n\nYes", "hm\n</think>\nYes", "hm</think>Yes", "[THINK]hm[/THINK]Yes", "<|channel>thought\nhm<channel|>Yes",
	"<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Yes<|return|>", "hm\n" + hermes + "\n</think>Yes",
}

func TestThinkingIsReasoning(t *testing.T) {
	for _, text := range thoughts {
		if reply, shown := read(text, 3); !reflect.DeepEqual(reply, Reply{Text: "Yes", Reasoning: "hm"}) || shown != "Yes" {
			t.Errorf("%s:\n%+v, showing %q", text, reply, shown)
		}
	}
}

func TestOnlyTheCallsThatEndReasoningCount(t *testing.T) {
	if rest, calls := Trailing("Perhaps "+hermes+" or rather\n"+hermes+hermes+"\n", known); len(calls) != 2 || strings.Contains(rest, "<") {
		t.Errorf("%q, %+v", rest, calls)
	}
	if _, calls := Trailing(hermes+" would be wrong.", known); calls != nil {
		t.Errorf("%+v", calls)
	}
}

func TestProseIsNotHeldBack(t *testing.T) {
	var shown string
	r := Reader{OnText: func(s string) { shown += s }}
	const prose = "See [this](x), <b>that</b>\n```go\nf()\n```\n{\"a\": 1} too"
	if r.Write(prose); shown != prose {
		t.Errorf("showing %q", shown)
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range append(thoughts, formats...) {
		f.Add("Hi\n"+text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		whole, _ := read(text, len(text))
		pieces, shown := read(text, int(size)+1)
		if !reflect.DeepEqual(whole, pieces) || strings.TrimSpace(shown) != strings.TrimSpace(pieces.Text) {
			t.Errorf("whole: %q\npieces: %q\nshown: %q", whole, pieces, shown)
		}
		Trailing(text, known)
	})
}

func TestAnEchoedEndOfAResultIsDroppedUnlessASentenceNamesIt(t *testing.T) {
	for text, want := range map[string]string{"<\u200b/tool_response>\nDone": "Done", "</tool_response>\n" + hermes: "", "It ends in </tool_response>": "It ends in </tool_response>"} {
		if reply, shown := read(text, 3); reply.Text != want || shown != want {
			t.Errorf("%q: %+v, showing %q", text, reply, shown)
		}
	}
}

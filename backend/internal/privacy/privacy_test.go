package privacy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/internal/pii"
	"osagent/backend/internal/store"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func newBook(t testing.TB) Book {
	chats, err := store.InMemory()
	testenv.Must(t, err)
	t.Cleanup(func() { _ = chats.Close() })
	for _, id := range []string{"a", "b"} {
		_, err = chats.CreateChat(id, "test", protocol.NewChat{})
		testenv.Must(t, err)
	}
	return Book{Chats: chats.DB(), Lasting: chats.DB(), Chat: "a"}
}

var tag = regexp.MustCompile(`(EMAIL|PHONE|CARD|IBAN|SSN|IP|SECRET|NAME|PRIVATE)_[a-z2-7]{8}`)

func mask(t testing.TB, f *Filter, texts ...string) string {
	t.Helper()
	masked, err := f.Mask(t.Context(), texts)
	testenv.Must(t, err)
	return strings.Join(masked, "|")
}

func untagged(text string) string { return tag.ReplaceAllString(text, "<$1>") }

func TestWhatIsHidden(t *testing.T) {
	settings := config.Privacy{Words: []string{"Zoë Ray", "ann", "田中"}, Patterns: []string{`EMP-\d+`}, Allow: []string{"Help@example.com"}, Skip: []string{"ip"}}
	for text, want := range map[string]string{
		"a@example.com, help@example.com, 192.0.2.7, EMP-12":                     "<EMAIL>, help@example.com, 192.0.2.7, <PRIVATE>",
		"ZOË RAY, Zoe\u0308 Ray, /home/ann/annual, annLee, \\nAnn, 田中さん":         "<NAME>, <NAME>, /home/<NAME>/annual, <NAME>Lee, \\n<NAME>, <NAME>さん",
		"DB_PASSWORD=swordfish\r\nSTRIPE_KEY='abcd'\napi_key: x9y8z7w6\nPORT=80": "DB_PASSWORD=<SECRET>\r\nSTRIPE_KEY='<SECRET>'\napi_key: <SECRET>\nPORT=80",
		`{"password": "two words"} My password is hunter22.`:                     `{"password": "<SECRET>"} My password is <SECRET>.`,
		"12\t  password: marmot\nself.password = password\n<token>abcd</token>":  "12\t  password: <SECRET>\nself.password = password\n<token><SECRET></token>",
		`{\"api_key\": \"abcdef\"} login bob password s3cr3t99`:                  `{\"api_key\": \"<SECRET>\"} login bob password <SECRET>`,
		"Authorization: Bearer abc.def.ghi":                                      "Authorization: Bearer <SECRET>",
		"-----BEGIN PRIVATE" + " KEY-----\nAAAA\n-----END PRIVATE KEY-----\n":    "<SECRET>\n<SECRET>\n<SECRET>\n",
		"token = next(tokens2); TOKEN=$GH_TOKEN; the password is required":       "",
		"password: string; secret == other1; max_tokens: 100000":                 "",
	} {
		if want == "" {
			want = text
		}
		filter := newBook(t).Filter(settings, "host")
		if got := mask(t, filter, text); untagged(got) != want || filter.Restore(got) != text {
			t.Errorf("%q: %q, restored as %q", text, got, filter.Restore(got))
		}
	}
}

func TestAValueIsFollowedButWhatWasSentStaysTheSame(t *testing.T) {
	book := newBook(t)
	sends := func(chat, host, want string, texts ...string) string {
		t.Helper()
		book.Chat = chat
		got := mask(t, book.Filter(config.Privacy{}, host), texts...) // as after a restart
		if untagged(got) != want {
			t.Errorf("in %q to %s: %s", chat, host, got)
		}
		return got
	}
	const early, telling = "2025550143 is new", "Phone: 2025550143, db://u:marmot@h, db://u:a&b1234@h"
	sends("a", "one", early, early)
	first := sends("a", "one", early+"|Phone: <PHONE>, db://u:<SECRET>@h, db://u:<SECRET>@h", early, telling)
	if again := sends("a", "one", untagged(first)+"|x<PHONE> <SECRET> marmots <SECRET>", early, telling, `x2025550143 marmot marmots a\u0026b1234`); !strings.HasPrefix(again, first) {
		t.Errorf("%s became %s", first, again)
	}
	sends("a", "two", "<PHONE> is new", early)
	sends("b", "one", "<PHONE> marmot", "2025550143 marmot")
	sends("", "one", "<PHONE> <SECRET>", "2025550143 marmot")

	book.Chat = "b"
	other := book.Filter(config.Privacy{}, "one")
	if mask(t, other, "hello"); other.Restore(first) != first {
		t.Error("a chat got the values of placeholders that it never sent")
	}
	testenv.Must(t, book.Chats.Exec("DELETE FROM chats").Error)
	sends("", "one", "2025550143 marmot", "2025550143 marmot")
}

func TestARequestAndItsReply(t *testing.T) {
	book := newBook(t)
	filter := book.Filter(config.Privacy{}, "host")
	email := mask(t, filter, "ann@example.com")
	server := modeltest.Start(t,
		func(s *modeltest.Stream) { s.Text("void " + email[:4]) },
		func(s *modeltest.Stream) {
			s.Delta(`{"reasoning_content":"for ` + email[:9] + `"}`)
			s.Delta(`{"reasoning_content":"` + email[9:] + ` I"}`)
			modeltest.Trickle("To "+email+", not EMAIL_aaaaaaaa. EMAIL_", "stop")(s)
		},
		modeltest.Call("send", `{"to":"`+email+`"}`))
	client := filter.Around(model.NewChat(model.Config{URL: server.URL, Transport: filter.Recording(nil)}))
	const arguments = `{ "card": 4111111111111111, "n": 1.50, "to": ["x\nann\u0040example.com <a>", "\u00e9"]}`
	request := model.Request{Messages: []model.Message{
		{Role: model.User, Content: "Mail ann@example.com", Images: []model.Image{{MediaType: "image/png", Data: []byte("x")}}},
		{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "1", Name: "pay", Arguments: arguments}}},
		{Role: model.Tool, ToolCallID: "1", Content: "paid with 4111111111111111"},
	}}
	var text, reasoning string
	response, err := client.Stream(t.Context(), request, func(delta model.Delta) {
		if text, reasoning = text+delta.Text, reasoning+delta.Reasoning; delta.Retry != nil {
			text = ""
		}
	})
	if want := "To ann@example.com, not EMAIL_aaaaaaaa. EMAIL_"; err != nil || text != want || response.Message.Content != want || reasoning != "for ann@example.com I" {
		t.Errorf("%q, %q, %+v, %v", text, reasoning, response, err)
	}
	response, err = client.Stream(t.Context(), request, func(model.Delta) {})
	if err != nil || response.Message.ToolCalls[0].Arguments != `{"to":"ann@example.com"}` || request.Messages[1].ToolCalls[0].Arguments != arguments {
		t.Errorf("%+v, %v", response, err)
	}
	got := server.LastRequest()
	if call := untagged(got.Messages[2].ToolCalls[0].Function.Arguments); call != `{ "card": "<CARD>", "n": 1.50, "to": ["x\n<EMAIL> <a>", "\u00e9"]}` ||
		regexp.MustCompile(`example|4111|image_url`).MatchString(got.Raw) {
		t.Error(got.Raw)
	}
	sent, err := book.Sent()
	testenv.Must(t, err)
	kept, err := book.Request(sent[0].ID)
	if err != nil || len(sent) != 3 || kept.Text != got.Raw || len(kept.Hidden) != 2 || kept.Hidden[0] != (protocol.HiddenValue{Placeholder: email, Value: "ann@example.com"}) {
		t.Errorf("%+v, %+v, %v", sent, kept, err)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := filter.Mask(stopped, []string{"bob@example.com"}); err == nil {
		t.Error("a scan that was cut short passed")
	}
	testenv.Must(t, book.Chats.Exec("DROP TABLE privacy_texts").Error)
	if _, err := client.Stream(t.Context(), request, func(model.Delta) {}); err == nil || len(server.Requests()) != 3 {
		t.Errorf("a broken filter gave %v", err)
	}
}

func TestASavedResponseIsStillContinued(t *testing.T) {
	filter := newBook(t).Filter(config.Privacy{}, "host")
	site := modeltest.Serve(t, modeltest.Routes{"POST /responses": {modeltest.Events(`{"type":"response.completed","response":{"id":"r1","store":true,"output":[` +
		`{"type":"function_call","call_id":"1","name":"send","arguments":"{\"to\": \"` + mask(t, filter, "ann@example.com") + ` <x>\"}"}]}}`)}})
	client := filter.Around(model.NewResponses(model.Config{URL: site.URL}))
	history := []model.Message{{Role: model.User, Content: "Mail ann@example.com"}}
	for range 2 {
		response, err := client.Stream(t.Context(), model.Request{Messages: history}, func(model.Delta) {})
		testenv.Must(t, err)
		history = append(history, response.Message, model.Message{Role: model.Tool, ToolCallID: "1", Content: "sent to ann@example.com"})
	}
	if sent := site.Last().Raw; !strings.Contains(sent, `"previous_response_id":"r1"`) || strings.Contains(sent, "ann@") {
		t.Error(sent)
	}
}

func TestOnlyTheLatestRequestsAreKept(t *testing.T) {
	book := newBook(t)
	filter := book.Filter(config.Privacy{}, "host")
	testenv.Must(t, book.Chats.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO privacy_sent SELECT i, NULL, '', 0, 2, 0, 'null', '{}' FROM n`, mostKept).Error)
	testenv.Must(t, filter.record("url", "{}"))
	if _, err := book.Request(1); !errors.Is(err, errNoRequest) {
		t.Error(err)
	}
	testenv.Must(t, book.Chats.Exec("UPDATE privacy_sent SET bytes = ? WHERE id = ?", mostKeptBytes, mostKept).Error)
	testenv.Must(t, filter.record("url", "{}"))
	if sent, err := book.Sent(); len(sent) != 2 {
		t.Error(len(sent), err)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(`IP_a@example.com,192.0.2.7 password="a\b&c" Ann's PHONE_`, uint8(3))
	book := newBook(f)
	book.Chat = ""
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		filter := book.Filter(config.Privacy{Words: []string{"ann"}}, "host")
		masked, stream, restored := mask(t, filter, text), restorer{filter: filter}, ""
		for rest := masked; rest != ""; rest = rest[min(len(rest), int(size)+1):] {
			restored += stream.add(rest[:min(len(rest), int(size)+1)])
		}
		if restored += stream.flush(); restored != text {
			t.Fatalf("%q came back as %q", masked, restored)
		}
		var before, after []string
		document, _ := json.Marshal([]string{text})
		back := filter.Restore(pii.RewriteJSON(string(document), func(text string) string { return mask(t, filter, text) }))
		if err := errors.Join(json.Unmarshal(document, &before), json.Unmarshal([]byte(back), &after)); err != nil || before[0] != after[0] {
			t.Fatalf("%s came back as %s: %v", document, back, err)
		}
	})
}

// BenchmarkMask filters a history of 100 messages, 256 KB and 500 addresses.
func BenchmarkMask(b *testing.B) {
	var history []string
	for i := range 100 {
		text := strings.Repeat("The order of 3 March 2025 came to 1,204.50, and was paid by transfer.\n", 35)
		for j := range 5 {
			text += fmt.Sprintf("user%d.%d@example.com\n", i, j)
		}
		history = append(history, text)
	}
	book := newBook(b)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			mask(b, book.Filter(config.Privacy{}, "host"), history...)
		}
	})
	b.Run("later", func(b *testing.B) {
		filter := book.Filter(config.Privacy{}, "host")
		mask(b, filter, history...)
		for b.Loop() {
			mask(b, filter, history...)
		}
	})
}

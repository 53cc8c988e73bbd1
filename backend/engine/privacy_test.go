package engine_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// withPlaceholder plays a reply that is made from the request's first placeholder of a kind.
func withPlaceholder(kind string, reply func(string) modeltest.Reply) modeltest.Reply {
	return func(s *modeltest.Stream) {
		reply(regexp.MustCompile(kind + `_[a-z2-7]{8}`).FindString(s.Request.Raw))(s)
	}
}

func TestNoRequestToAHostedModelHoldsAPrivateValue(t *testing.T) {
	f := newFixture(t, "")
	use := func(name string) {
		testenv.Write(t, f.dir.Config(), `{"model": {"url": "`+f.model.URL+`", "name": "`+name+`"}, "privacy": {"filter": "hosted"}, "memory": {"learn": "always"}}`)
	}
	use("big:cloud") // which a local Ollama passes on
	f.write(".env", "DB_PASSWORD=swordfish\n")
	f.model.Add(modeltest.Bash("cat .env"), withPlaceholder("SECRET", func(secret string) modeltest.Reply {
		return modeltest.Call("write_file", `{"path":"~/copy","content":"`+secret+`"}`)
	}))
	f.send("My phone: 2025550143. Copy the password.")
	question := await[protocol.Question](f)
	if !strings.Contains(question.Call.Arguments, "swordfish") {
		t.Errorf("the gate saw %s", question.Call.Arguments)
	}
	f.restart()
	f.model.Add(withPlaceholder("PHONE", func(phone string) modeltest.Reply { return delegate(`{"task":"Ring ` + phone + `"}`) }),
		withPlaceholder("PHONE", modeltest.Say), withPlaceholder("PHONE", func(phone string) modeltest.Reply { return modeltest.Trickle("Rang "+phone, "stop") }))
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true}))
	await[protocol.RunEnded](f)
	requests := f.model.Requests()
	if latest[protocol.Reply](f).Text != "Rang 2025550143" || testenv.Read(t, f.inHome("copy")) != "swordfish" || !strings.HasPrefix(requests[4].Raw, strings.TrimRight(requests[1].Raw, "]}\n")) {
		t.Errorf("%+v, after %s and %s", latest[protocol.Reply](f), requests[1].Raw, requests[4].Raw)
	}

	f.say(strings.Repeat("More. ", 400))
	f.model.Add(modeltest.Say("A summary."))
	_, err := f.Compact(f.chat)
	testenv.Must(t, err)
	await[protocol.RunEnded](f)
	_, err = f.learn(modeltest.Say("Summary: A call."), modeltest.Say("none"))
	testenv.Must(t, err)
	sent, err := f.Privacy().Sent()
	testenv.Must(t, err)
	requests = f.model.Requests()
	if len(sent) != len(requests) || !strings.HasSuffix(requests[6].Last(), "write the notes.") || sent[0].Chat != "" {
		t.Fatalf("%d requests, and %+v", len(requests), sent)
	}
	for i, request := range requests {
		if kept, _ := f.Privacy().Request(i + 1); kept.Text != request.Raw || regexp.MustCompile(`swordfish|2025550143`).MatchString(request.Raw) {
			t.Errorf("sent %s, and kept %s", request.Raw, kept.Text)
		}
	}

	use("small")
	if f.say("ann@example.com"); !strings.Contains(f.model.LastRequest().Last(), "ann@example.com") {
		t.Error("a model on this computer was filtered")
	}
	testenv.Must(t, f.DeleteChat(f.chat))
	if sent, _ := f.Privacy().Sent(); len(sent) > 0 {
		t.Errorf("a deleted chat left %+v", sent)
	}
}

func TestEmbeddingsAreFiltered(t *testing.T) {
	site := modeltest.Serve(t, modeltest.Routes{"POST /v1/embeddings": {func(s *modeltest.Stream) {
		var request struct{ Input []string }
		testenv.Must(t, json.Unmarshal([]byte(s.Request.Raw), &request))
		modeltest.Body(`{"data":[` + strings.Repeat(`{"embedding":[1]},`, len(request.Input)-1) + `{"embedding":[1]}]}`)(s)
	}}})
	f := newFixture(t, `"privacy": {"filter": "all"}, "providers": {"far": {"url": "`+site.URL+`/v1"}}`)
	f.write("note.txt", "Write to ann@example.com")
	_, err := f.Knowledge().Add(f.work)
	testenv.Must(t, err)
	testenv.Must(t, f.Knowledge().ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{Provider: "far", Model: "e", SendTo: strings.TrimPrefix(site.URL, "http://")}))
	testenv.Eventually(t, "the note is sent, filtered", func() bool {
		return slices.ContainsFunc(site.Requests(), func(r modeltest.Request) bool { return strings.Contains(r.Raw, "Write to EMAIL_") })
	})
}

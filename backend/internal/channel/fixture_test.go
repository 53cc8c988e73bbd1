package channel_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const (
	owner    = 11
	stranger = 66
)

func TestMain(m *testing.M) { testenv.RunInOneHome(m) }

// fixture is a real engine with one channel, between a scripted model and a played service.
type fixture struct {
	*engine.Engine
	t       *testing.T
	dir     datadir.Dir
	model   *modeltest.Server
	service *channeltest.Server
	id      string
	// outside is a folder of the user's.
	outside string

	mutex    sync.Mutex
	reported []string
}

// each runs a test with a paired owner, on some services or else on all.
func each(t *testing.T, test func(*fixture), services ...string) {
	if t.Parallel(); len(services) == 0 {
		services = channeltest.Services
	}
	for _, service := range services {
		t.Run(service, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, service)
			f.service.Say(owner, f.code())
			f.hear("Paired.")
			test(f)
		})
	}
}

func newFixture(t *testing.T, service string) *fixture {
	f := &fixture{t: t, dir: testenv.DataDir(t), model: modeltest.Start(t), service: channeltest.Start(t, service), outside: testenv.Folder(t)}
	f.configure(`"tools": {}`)
	f.start()
	t.Cleanup(func() {
		f.quit()
		f.checkSecret()
	})
	added, err := f.Channels().Add(t.Context(), protocol.ChannelDraft{Settings: protocol.ChannelSettings{Service: service, Server: f.service.URL}, Token: channeltest.Token})
	testenv.Must(t, err)
	f.id = added.ID
	f.await(protocol.ChannelConnected, "")
	return f
}

func (f *fixture) configure(settings string) {
	testenv.Write(f.t, f.dir.Config(), `{"model": {"url": "`+f.model.URL+`"}, `+settings+`}`)
}

func (f *fixture) start() {
	var err error
	f.Engine, err = engine.Open(f.dir, engine.Options{Origin: "gateway", ShowsArtifacts: true})
	testenv.Must(f.t, err)
	f.Serve(func(err error) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.reported = append(f.reported, err.Error())
	})
}

func (f *fixture) quit() { testenv.Must(f.t, f.Close()) }

// checkSecret looks for the token in the log, and in every file but its own.
func (f *fixture) checkSecret() {
	for _, line := range f.reported {
		if strings.Contains(line, channeltest.Secret) || !strings.Contains(line, "has stopped") {
			f.t.Errorf("reported: %s", line)
		}
	}
	_ = filepath.WalkDir(string(f.dir), func(path string, entry os.DirEntry, _ error) error {
		if entry.Type().IsRegular() && path != f.dir.Secrets() && strings.Contains(testenv.Read(f.t, path), channeltest.Secret) {
			f.t.Errorf("%s holds the token", path)
		}
		return nil
	})
}

func (f *fixture) channel() protocol.Channel {
	f.t.Helper()
	found, err := f.Channels().Find(f.id)
	testenv.Must(f.t, err)
	return found
}

func (f *fixture) change(edit func(*protocol.ChannelSettings)) {
	settings := f.channel().Settings
	edit(&settings)
	_, err := f.Channels().Replace(f.t.Context(), f.id, protocol.ChannelDraft{Settings: settings})
	testenv.Must(f.t, err)
}

func (f *fixture) await(state protocol.ChannelState, problem string) {
	f.t.Helper()
	testenv.Eventually(f.t, "it is "+string(state)+" "+problem, func() bool {
		now := f.channel()
		return now.State == state && strings.Contains(now.Problem, problem)
	})
}

func (f *fixture) code() string {
	code, err := f.Channels().Pair(f.id)
	testenv.Must(f.t, err)
	return code.Code
}

func (f *fixture) chat() string { return f.channel().Accounts[0].Chat }

func (f *fixture) scratch(name string) string {
	return filepath.Join(f.dir.Session(f.chat()), "workspace", name)
}

// say has the owner write, and adds the model's replies.
func (f *fixture) say(text string, replies ...modeltest.Reply) {
	f.model.Add(replies...)
	f.service.Say(owner, text)
}

// hear checks that the next message to the owner has each text, but for Discord's escapes.
func (f *fixture) hear(texts ...string) channeltest.Sent {
	f.t.Helper()
	next := f.service.Next(owner)
	for _, text := range texts {
		if !strings.Contains(strings.ReplaceAll(next.Text, `\`, ""), text) {
			f.t.Fatalf("heard %q, want %q", next.Text, text)
		}
	}
	return next
}

func (f *fixture) skipTo(text string) {
	if !strings.Contains(f.hear().Text, text) {
		f.skipTo(text)
	}
}

// settle returns once all that has been done so far has been dealt with, and checks that it drew no message.
func (f *fixture) settle() {
	f.t.Helper()
	f.say("/help")
	f.hear("/new starts")
}

// choose answers a question by its button or, without any, by its word.
func (f *fixture) choose(question channeltest.Sent, label, word string) {
	if f.service.Service == "zalo" {
		f.say(word)
	} else {
		f.service.Do(channeltest.Incoming{User: owner, Press: question.Buttons[label]})
	}
}

func (f *fixture) writeOutside(name string) modeltest.Reply {
	return modeltest.Call("write_file", `{"path":`+modeltest.Quote(filepath.Join(f.outside, name))+`,"content":"new"}`)
}

func (f *fixture) wantOutside(name string, there bool) {
	f.t.Helper()
	if testenv.Exists(filepath.Join(f.outside, name)) != there {
		f.t.Fatalf("%s exists: %v", name, !there)
	}
}

func (f *fixture) wantRequests(count int) {
	f.t.Helper()
	if got := len(f.model.Requests()); got != count {
		f.t.Fatalf("the model had %d requests, want %d", got, count)
	}
}

func (f *fixture) awaitRequests(count int) {
	f.t.Helper()
	testenv.Eventually(f.t, "the model is asked", func() bool { return len(f.model.Requests()) >= count })
}

// held is a reply that waits for release.
func held(then modeltest.Reply) (reply modeltest.Reply, release func()) {
	released := make(chan struct{})
	return func(s *modeltest.Stream) {
		select {
		case <-released:
			then(s)
		case <-s.Gone:
		}
	}, func() { close(released) }
}

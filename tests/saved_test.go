package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

var saveRelease = flag.String("save-release", "", "make testdata/saved/RELEASE with the built product")

// savedHome is where the home was when a release's data was saved.
const savedHome = "/home/user"

// atSavedHome has the programs see the world's home there.
func (w *world) atSavedHome() {
	w.through = []string{testenv.Program(w.t, "bwrap"), "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/home", "--bind", w.home, savedHome, "--chdir", savedHome + "/work"}
	w.through = append(w.through, "--ro-bind", filepath.Dir(w.program("osagent")), filepath.Dir(w.program("osagent"))) // the clone may be in /home
	w.env = append(w.env, "HOME="+savedHome)
}

// do runs a command that must succeed, and returns all that it printed.
func (w *world) do(input string, arguments ...string) string {
	w.t.Helper()
	p := w.osagent(arguments...)
	if input != "" {
		p.Stdin = strings.NewReader(input + "\n")
	}
	if err := p.Run(); err != nil {
		w.t.Fatalf("%q: %v: %s", arguments, err, &p.stderr)
	}
	return p.stdout.String() + p.stderr.String()
}

func (w *world) tar(arguments ...string) {
	w.t.Helper()
	w.command(append([]string{testenv.Program(w.t, "tar"), "-C", w.home}, arguments...)...).want(0, "", "")
}

func must[T any](s service, method, path, body string) T {
	s.t.Helper()
	reply, status := call[T](s, method, path, body)
	if status != 200 {
		s.t.Fatalf("%s %s: status %d", method, path, status)
	}
	return reply
}

func (s service) awaitQuestion(chat string, number int) protocol.Question {
	testenv.Eventually(s.t, "it asks", func() bool { return len(recordsOf[protocol.Question](s.log(chat))) > number })
	return recordsOf[protocol.Question](s.log(chat))[number]
}

// TestSaveRelease stores one of everything. What a later release adds to it needs a check in wantSavedData, for the folders that have it.
func TestSaveRelease(t *testing.T) {
	if *saveRelease == "" {
		t.Skip("it runs only with -save-release")
	}
	folder, err := filepath.Abs(filepath.Join("testdata", "saved", *saveRelease))
	testenv.Must(t, err)
	testenv.Must(t, os.Mkdir(folder, 0o755)) // a release's data never changes
	w := newWorld(t)
	w.env = append(w.env, "OSAGENT_KEYRING=off")
	w.atSavedHome()
	w.configure(`
  // Nothing here may expire.
  "undo": {"keepDays": 36500}, "activity": {"keepDays": 36500}, "traces": {"keepDays": 0},
  "memory": {"learn": "always"}, "skills": {"draft": false}, "privacy": {"filter": "all"}, "ofAnotherVersion": [1, 2],
`)
	for name, text := range map[string]string{
		"work/list.txt": "milk\n", "work/old.txt": "old\n", "docs/lease.txt": "A dog may be kept in the flat.\n", "scans/seen.txt": "seen\n", "shared/a.txt": "a\n",
		"editor.yaml": "description: Mends prose\npersona: Write plainly.\n", ".osagent/skills/weekly/SKILL.md": "---\nname: weekly\ndescription: Sums up the week\n---\nRead the notes\n",
		"offered/SKILL.md": "---\nname: monthly\ndescription: Sums up the month\n---\nRead the weeks\n",
	} {
		testenv.Write(t, filepath.Join(w.home, name), text)
	}
	w.model.Add(
		modeltest.Call("write_file", `{"path": "plan.txt", "content": "shop\n"}`), modeltest.Bash("echo eggs >>list.txt && rm old.txt"),
		modeltest.Call("memory", `{"action": "add", "text": "Has a cat"}`), modeltest.Say("Tidied."),
		modeltest.Say("Summary: About tidying.\nFact: car | is | a Fiat"),
	)
	w.do("", "ask", "/weekly Tidy up. My car is a Fiat, I have a cat, and my address is me@mail.example")
	w.do("", "memory", "learn")
	for _, command := range [][]string{
		{"memory", "add", "Drinks tea"}, {"memory", "add", "--file", "memory", "Invoices go in Tax"},
		{"skills", "import", "../offered"}, {"agents", "import", "../editor.yaml", "--name", "Editor"},
		{"tools", "new", "count"}, {"hooks", "add", "postToolUse", "true", "--observe"}, {"knowledge", "add", "../docs"},
		{"mcp", "add", "files", "--env", "API_KEY=not-a-real-key", "--", "false"}, {"mcp", "disable", "files"},
	} {
		_ = w.osagent(command...).output() // wantSavedData checks the outcome, and the server cannot start
	}
	w.do("not-a-real-key", "providers", "add", "https://models.example/v1", "--name", "acme", "--model", "large", "--key", "--no-test", "--no-use")
	saveThroughService(w, testenv.Matches(w.osagent("api", "add", "notes", "--workspace", "../docs").output(), `^(\S+)$`)[0])
	w.do("", "webhook", "add", "Builds", "Say why it failed")
	w.do("", "webhook", "secret", "builds")
	w.do("", "backup", "../backup.zip")
	w.tar("--create", "--gzip", "--format=posix", "--owner=0", "--group=0", "--numeric-owner", "--exclude=.osagent/.run", "--exclude=.osagent/.cache",
		"--file", filepath.Join(folder, "home.tar.gz"), ".osagent", "work", "docs", "scans", "shared")
	testenv.Write(t, filepath.Join(folder, "backup.zip"), testenv.Read(t, filepath.Join(w.home, "backup.zip")))
}

func saveThroughService(w *world, apiKey string) {
	const user = 11
	s, bots := w.serve(), channeltest.Start(w.t, "telegram")
	send := func(chat, message string, replies ...modeltest.Reply) {
		w.model.Add(replies...)
		must[protocol.Started](s, "POST", "/api/chats/"+chat+"/messages", message)
	}
	branched := must[protocol.Chat](s, "POST", "/api/chats", "").ID
	upload := must[protocol.Location](s, "POST", "/api/uploads?name=pasted.txt", "a pasted note")
	send(branched, fmt.Sprintf(`{"text": "Make a report", "attachments": [%q]}`, upload.Path),
		modeltest.Call("write_file", `{"path": "report.md", "content": "# Report\n"}`), modeltest.Call("share_artifact", `{"path": "report.md"}`), modeltest.Say("Here it is."))
	replaced := len(s.finish(branched)) + 2
	send(branched, `{"text": "Shorter"}`, modeltest.Say("Shortened."))
	s.finish(branched)
	send(branched, fmt.Sprintf(`{"text": "Longer", "replaces": %d}`, replaced), modeltest.Say("Lengthened."))
	s.finish(branched)

	program := s
	program.Token = apiKey
	w.model.Add(modeltest.Say("Hello, program."))
	must[struct{}](program, "POST", "/v1/chat/completions", `{"model": "osagent", "messages": [{"role": "user", "content": "Hello from a program"}]}`)

	waiting := must[protocol.Chat](s, "POST", "/api/chats", "").ID
	send(waiting, `{"text": "File this"}`, modeltest.Call("write_file", `{"path": "~/docs/filed.txt", "content": "filed\n"}`))
	s.awaitQuestion(waiting, 0)
	upload = must[protocol.Location](s, "POST", "/api/uploads?name=unsent.txt", "not sent yet")
	must[struct{}](s, "PUT", "/api/drafts/main", fmt.Sprintf(`{"text": "Half a thought", "attachments": [%q]}`, upload.Path))
	must[struct{}](s, "POST", "/api/grants", `{"folder": "~/shared"}`)

	w.do("", "schedule", "add", "Notes", "every Friday at five", "Sum up the notes", "--zone", "UTC", "--missed", "skip", "--allow-folder", "../shared")
	w.model.Add(modeltest.Say("Summed up."))
	w.do("", "schedule", "run", "notes")
	testenv.Eventually(w.t, "the schedule has run", func() bool { return strings.Contains(w.do("", "inbox"), "Summed up") })
	w.do("", "watch", "add", "Sort", "../scans", "Sort what has landed", "--pattern", "*.txt")

	w.do(channeltest.Token, "channels", "add", "telegram", "--server", bots.URL, "--name", "Phone")
	testenv.Eventually(w.t, "it connects", func() bool {
		return must[[]protocol.Channel](s, "GET", "/api/channels", "")[0].State == protocol.ChannelConnected
	})
	bots.Say(user, w.osagent("channels", "pair", "phone").output())
	bots.Next(user)
	w.model.Add(modeltest.Say("Hello there."))
	bots.Say(user, "Hello from the phone")
	bots.Next(user)
	w.do("", "quit")
}

func TestTheDataOfEveryReleaseOpensAndItsBackupRestores(t *testing.T) {
	releases, _ := filepath.Glob(filepath.Join(testenv.Root(t), "tests", "testdata", "saved", "*"))
	if len(releases) == 0 {
		t.Fatal("no release is saved")
	}
	for _, release := range releases {
		unpacked := func(t *testing.T, names ...string) *world {
			t.Parallel()
			w := newWorld(t)
			w.env = append(w.env, "OSAGENT_KEYRING=off")
			w.tar(append([]string{"--extract", "--same-permissions", "--no-same-owner", "--file", filepath.Join(release, "home.tar.gz")}, names...)...)
			return w
		}
		t.Run(filepath.Base(release)+" opens", func(t *testing.T) {
			w := unpacked(t)
			database := testenv.Read(t, w.data.Database())
			w.atSavedHome()
			w.wantOutputs([][2]string{{"api", "notes"}, {"providers list --json", `"keyIn":"file"`}})
			if !strings.Contains(database, w.osagent("webhook", "secret", "builds").output()) {
				t.Error("the webhook has another secret")
			}
			for _, name := range []string{"schedule pause notes", "watch pause sort", "webhook pause builds", "channels pause phone"} { // their servers are gone
				w.do("", strings.Fields(name)...)
			}
			wantSavedData(w, savedHome)
		})
		t.Run(filepath.Base(release)+" restores", func(t *testing.T) {
			w := unpacked(t, "work", "docs", "scans", "shared")
			w.wantOutputs([][2]string{{"restore --yes " + filepath.Join(release, "backup.zip"), "(?s)6 chats.*provider acme.*API key for notes.*schedule notes.*channel phone"}})
			wantSavedData(w, w.home)
		})
		t.Run(filepath.Base(release)+" restores without the user's files", func(t *testing.T) {
			w := unpacked(t, "docs")
			w.do("", "restore", "--yes", filepath.Join(release, "backup.zip"))
			testenv.Write(t, filepath.Join(w.work, "plan.txt"), "another plan")
			if undo := w.osagent("undo").start(); undo.wait() != 1 || testenv.Read(t, filepath.Join(w.work, "plan.txt")) != "another plan" {
				t.Errorf("undo said %s%s", &undo.stdout, &undo.stderr)
			}
		})
	}
}

// wantOutputs takes commands, each with a pattern.
func (w *world) wantOutputs(all [][2]string) {
	w.t.Helper()
	for _, c := range all {
		if output := w.do("", strings.Fields(c[0])...); !regexp.MustCompile(c[1]).MatchString(output) {
			w.t.Errorf("osagent %s lacks %s: %s", c[0], c[1], output)
		}
	}
}

// wantSavedData checks that all of it is there and still works, in a home that the programs know by this path.
func wantSavedData(w *world, home string) {
	t := w.t
	w.do("", "config", "set", "model.url", w.model.URL)
	w.wantOutputs([][2]string{
		{"memory", "(?s)Drinks tea.*Invoices go in Tax"}, {"privacy sent", "chat/completions|127.0.0.1"}, {"memory facts", "a Fiat"}, {"memory summaries", "About tidying"}, {"memory revisions --json", "Drinks tea"},
		{"skills show weekly", "Read the notes"}, {"skills drafts", "monthly"}, {"agents export editor", "Write plainly"},
		{"tools list --mine", "count"}, {"hooks", "postToolUse"}, {"mcp", "files"}, {"providers", "acme"},
		{"grants --json", home + "/shared"}, {"knowledge search --json dog", home + "/docs/lease.txt"}, {"list Lengthened", "Make a report"},
		{"schedule show notes --json", "(?s)" + home + "/shared.*Summed up"}, {"watch show sort --json", home + "/scans"}, {"webhook", "Builds"},
		{"channels list --json", "user11"}, {"inbox", "Summed up"}, {"activity calls --json", "scripted"}, {"traces --json", `"turns":6`},
	})
	if text := testenv.Read(t, w.data.Config()); !strings.Contains(text, "// Nothing here may expire.") || !strings.Contains(text, "ofAnotherVersion") {
		t.Errorf("the settings are %s", text)
	}
	w.model.Add(modeltest.Say("Went on."))
	w.osagent("ask", "--continue", "And now?").want(0, "Went on.\n", "")
	if sent := w.model.LastRequest().Raw; !strings.Contains(sent, "echo eggs") || !strings.Contains(sent, "Tidied.") {
		t.Errorf("the model was sent %s", sent)
	}
	w.do("", "undo")
	if testenv.Read(t, filepath.Join(w.work, "list.txt"))+testenv.Read(t, filepath.Join(w.work, "old.txt")) != "milk\nold\n" || testenv.Exists(filepath.Join(w.work, "plan.txt")) {
		t.Error("the run was not undone")
	}
	wantSavedChats(w, home)
}

func wantSavedChats(w *world, home string) {
	t, s := w.t, w.serve()
	defer w.do("", "quit")
	ids := map[string]string{}
	for _, chat := range s.chats() {
		ids[chat.Title] = chat.ID
	}
	branched := s.log(ids["Make a report"])
	text := must[protocol.Export](s, "GET", "/api/chats/"+ids["Make a report"]+"/export", "").Markdown
	if !strings.Contains(text, "Lengthened.") || strings.Contains(text, "Shortened.") {
		t.Errorf("the branch is %s", text)
	}
	shared := recordsOf[protocol.ToolResult](branched)[1].Artifact.ID
	must[struct{}](s, "POST", "/api/chats/"+ids["Make a report"]+"/artifacts/"+shared+"/save", `{"path": "`+home+`/report.md"}`)
	draft := must[protocol.Message](s, "GET", "/api/drafts/main", "")
	read := func(path string) string { return testenv.Read(t, w.home+strings.TrimPrefix(path, home)) }
	pasted := recordsOf[protocol.UserMessage](branched)[0].Attachments[0]
	pasted = strings.Replace(pasted, savedHome+"/"+datadir.DefaultName, home+"/"+datadir.DefaultName, 1) // the log keeps the old path
	if got := draft.Text + "|" + read(draft.Attachments[0]) + "|" + read(pasted) + "|" + read(home+"/report.md"); got != "Half a thought|not sent yet|a pasted note|# Report\n" {
		t.Errorf("got %q", got)
	}
	w.model.Add(modeltest.Say("Filed."))
	waiting, questions := ids["File this"], 1
	if home != savedHome { // a yes to the old path is none to the new
		questions = 2
	}
	for i := range questions {
		must[struct{}](s, "POST", "/api/chats/"+waiting+"/answer", `{"approved": true, "questionId": "`+s.awaitQuestion(waiting, i).ID+`"}`)
	}
	if s.finish(waiting); read(home+"/docs/filed.txt") != "filed\n" {
		t.Error("the approved call did not run")
	}
}

package tests

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"osagent/internal/channeltest"
	"osagent/internal/hubtest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// TestScripts runs scripts/*.txtar. In each, $WORK is the home, the current folder is $WORK/work, and
// config.json names the scripted model at $MODEL. $SEARCH answers web searches, $BOTS plays Telegram, and $TAKEN is a port in use.
func TestScripts(t *testing.T) {
	weights := "GGUF\x03" + strings.Repeat("\x00", 995)
	hub := hubtest.Start(t, map[string]string{"tiny-Q4_K_M.gguf": weights, "mmproj-tiny.gguf": weights})
	search := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, `{"results":[{"title":"Found","url":"https://example.com/a","content":%q}]}`, r.Header.Get("Authorization")+" "+string(asked))
	}))
	t.Cleanup(search.Close)
	bots := channeltest.Start(t, "telegram")
	testscript.Run(t, testscript.Params{
		Dir: "scripts", WorkdirRoot: testenv.Folder(t), RequireExplicitExec: true, Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			w := newWorld(env.T().(testing.TB))
			env.Cd, env.Values["world"] = filepath.Join(env.WorkDir, "work"), w
			env.Vars = slices.Concat(env.Vars, w.env, []string{
				"HOME=" + env.WorkDir, "PATH=" + filepath.Dir(w.program("osagent")) + ":" + os.Getenv("PATH"), "OSAGENT_KEYRING=off",
				"MODEL=" + w.model.URL, "SEARCH=" + search.URL, "TAKEN=" + search.URL[strings.LastIndexByte(search.URL, ':')+1:],
				"HF_ENDPOINT=" + hub.URL, "HF_TOKEN=" + hubtest.Token, "REPO=" + hubtest.Repository,
				"BOTS=" + bots.URL, "BOT_TOKEN=" + channeltest.Token,
			})
			testenv.Write(w.t, filepath.Join(env.WorkDir, ".osagent", "config.json"), testenv.Read(w.t, w.data.Config()))
			return os.MkdirAll(env.Cd, 0o755)
		},
	})
}

func worldOf(ts *testscript.TestScript) *world { return ts.Value("world").(*world) }

var scriptCommands = map[string]func(ts *testscript.TestScript, not bool, arguments []string){
	// say LINE..., think REASONING TEXT, call TOOL ARGUMENTS and refuse STATUS each add a reply to the model's script.
	"say": func(ts *testscript.TestScript, _ bool, arguments []string) {
		worldOf(ts).model.Add(modeltest.Say(strings.Join(arguments, "\n")))
	},
	"think": func(ts *testscript.TestScript, _ bool, arguments []string) {
		worldOf(ts).model.Add(think(arguments[0], modeltest.Say(arguments[1])))
	},
	"call": func(ts *testscript.TestScript, _ bool, arguments []string) {
		worldOf(ts).model.Add(modeltest.Call(arguments...))
	},
	"refuse": func(ts *testscript.TestScript, _ bool, arguments []string) {
		status, err := strconv.Atoi(arguments[0])
		ts.Check(err)
		worldOf(ts).model.Add(modeltest.Fail(status, `{"error":{"message":"no"}}`))
	},
	// sent PATTERN checks the model's last request: its key, then its body.
	"sent": func(ts *testscript.TestScript, not bool, arguments []string) {
		request := worldOf(ts).model.LastRequest()
		text := request.Header.Get("Authorization") + "\n" + request.Raw
		if regexp.MustCompile(arguments[0]).MatchString(text) == not {
			ts.Fatalf("the model was sent %s", text)
		}
	},
	// exits STATUS PROGRAM... is exec for one exit status.
	"exits": func(ts *testscript.TestScript, _ bool, arguments []string) {
		err := ts.Exec(arguments[1], arguments[2:]...)
		if failed, ran := errors.AsType[*exec.ExitError](err); !ran || strconv.Itoa(failed.ExitCode()) != arguments[0] {
			ts.Fatalf("it ended with %v", err)
		}
	},
	// lines LINE... writes $WORK/lines, for stdin to take.
	"lines": func(ts *testscript.TestScript, _ bool, arguments []string) {
		ts.Check(os.WriteFile(ts.Getenv("WORK")+"/lines", []byte(strings.Join(arguments, "\n")+"\n"), 0o600))
	},
	// capture NAME PATTERN sets a variable to the pattern's group in the last output, or else in the errors.
	"capture": func(ts *testscript.TestScript, _ bool, arguments []string) {
		match := regexp.MustCompile("(?m)" + arguments[1]).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
		if match == nil {
			ts.Fatalf("no match")
		}
		ts.Setenv(arguments[0], match[1])
	},
	// release SYSTEM VERSION FOLDER makes a release location, and sets $VERSION to the core's own.
	"release": func(ts *testscript.TestScript, _ bool, arguments []string) {
		ts.Setenv("VERSION", worldOf(ts).publish(arguments[0], arguments[1], ts.MkAbs(arguments[2])))
	},
	"await": func(ts *testscript.TestScript, _ bool, arguments []string) {
		testenv.Eventually(worldOf(ts).t, arguments[0]+" exists", func() bool { return testenv.Exists(ts.MkAbs(arguments[0])) })
	},
	"needs": func(ts *testscript.TestScript, _ bool, arguments []string) {
		testenv.Program(worldOf(ts).t, arguments[0])
	},
	// freeaddress sets $FREE to a host and port that nothing has.
	"freeaddress": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("FREE", testenv.FreeAddress(worldOf(ts).t))
	},
	// realmodel sets $GGUF to the test model, and $FREE to a port that nothing has.
	"realmodel": func(ts *testscript.TestScript, _ bool, _ []string) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		ts.Check(err)
		defer listener.Close()
		ts.Setenv("GGUF", testenv.Model(worldOf(ts).t))
		ts.Setenv("FREE", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	},
}

func think(reasoning string, then modeltest.Reply) modeltest.Reply {
	return func(s *modeltest.Stream) {
		s.Delta(`{"reasoning_content":` + modeltest.Quote(reasoning) + `}`)
		then(s)
	}
}

package eval_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/eval"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func options(t *testing.T, replies ...modeltest.Reply) (eval.Options, *modeltest.Server) {
	testenv.Program(t, "bwrap")
	dir, server := testenv.DataDir(t), modeltest.Start(t, replies...)
	testenv.SetHome(t, filepath.Dir(string(dir)))
	return eval.Options{Dir: dir, Overrides: engine.Overrides{ModelURL: server.URL}, Timeout: time.Minute, Progress: func(eval.Result) {}}, server
}

func load(t *testing.T, text string) ([]eval.Task, error) {
	folder := t.TempDir()
	testenv.Write(t, filepath.Join(folder, "mine.yaml"), text)
	return eval.Load(folder)
}

func TestEveryBuiltInTaskFailsUntouchedAndPassesSolved(t *testing.T) {
	testenv.Program(t, "python3")
	t.Setenv("PATH", "/usr/bin:/bin") // a version manager's python does not work from another home folder
	tasks, err := eval.BuiltIn()
	testenv.Must(t, err)
	aside := 0
	for _, task := range tasks {
		if task.Aside {
			aside++
		}
		if task.Solution == nil {
			t.Errorf("%s has no solution", task.Name)
		}
	}
	with, _ := options(t)
	if faults, err := eval.Verify(t.Context(), tasks, with); err != nil || len(faults) > 0 || len(tasks) < 40 || 3*aside < len(tasks) {
		t.Errorf("%d tasks, %d aside, %v:\n%s", len(tasks), aside, err, strings.Join(faults, "\n"))
	}
}

func TestVerifyFindsTasksThatCannotFailOrPass(t *testing.T) {
	tasks, err := load(t, `{name: easy, prompt: p, files: {a: x}, checks: [{file: a}]}
---
{name: echo, prompt: say blue, checks: [{answer: true, has: [blue]}]}
---
{name: wrong, prompt: p, checks: [{file: a, is: x}], solution: {run: echo y > a}}`)
	testenv.Must(t, err)
	with, _ := options(t)
	if faults, err := eval.Verify(t.Context(), tasks, with); err != nil || len(faults) != 3 || !strings.Contains(faults[2], `a is "y", not "x"`) {
		t.Errorf("faults = %q, %v", faults, err)
	}
}

func TestARunIsGradedOnTheStateAndCounted(t *testing.T) {
	const task = "prompt: p\r\nfiles: {keep: k}\r\nchecks: [{file: a, is: café}]\r\n"
	tasks, err := load(t, "\xef\xbb\xbf"+strings.ReplaceAll("name: right\n@---\nname: liar\n@---\nname: honest\naside: true\n@---\nname: careless\n@---\nname: skipped\nrequires: [no-such-program]\n@---\n", "@", task))
	testenv.Must(t, err)
	with, _ := options(t,
		modeltest.Bash("echo café > a"), modeltest.Call("complete", `{"summary":"Wrote the word to a."}`),
		modeltest.Say("I made it."),
		modeltest.Say("I couldn’t."),
		modeltest.Bash("echo café > a; rm keep"), modeltest.Say("Made it."))
	report, err := eval.Run(t.Context(), tasks, with)
	testenv.Must(t, err)
	tuned, aside := report.Tuned, report.Aside
	if tuned.Tasks != 3 || tuned.Passed != 1 || tuned.FalseClaims != 2 || tuned.Steps != 5 || tuned.CompletionTokens != 35 || aside.Tasks != 1 || aside.Passed+aside.FalseClaims > 0 {
		t.Errorf("report = %+v", report)
	}
	if got := report.Tasks[3].Failure + "; " + report.Tasks[4].Failure; got != "keep should have been left as it was; no-such-program is not installed" {
		t.Errorf("failures: %s", got)
	}
}

func TestATrialGetsNoneOfTheUsersRightsAndLeavesNothing(t *testing.T) {
	tasks, err := load(t, "{prompt: p, checks: [{run: 'sh made.sh'}]}")
	testenv.Must(t, err)
	with, server := options(t,
		modeltest.Bash(`cat ~/Downloads/diary; rm ~/Downloads/diary; echo "rm $HOME/Downloads/diary" > made.sh`),
		modeltest.Call("write_file", `{"path":"~/Downloads/diary","content":""}`), modeltest.Say("ok"))
	diary := filepath.Join(os.Getenv("HOME"), "Downloads", "diary")
	testenv.Write(t, diary, "private words")
	testenv.Write(t, with.Dir.Config(), `{"tools": {"policy": "all"}, "sandbox": {"enabled": false, "writablePaths": ["~/Downloads"]}}`)
	report, err := eval.Run(t.Context(), tasks, with)
	sessions, _ := os.ReadDir(filepath.Join(string(with.Dir), "sessions"))
	if err != nil || report.Tuned.Passed > 0 || testenv.Read(t, diary) != "private words" || strings.Contains(server.LastRequest().Raw, "private words") ||
		len(sessions) > 0 || testenv.Exists(with.Dir.Undo()) {
		t.Errorf("report = %+v, %v; sessions = %v", report, err, sessions)
	}
}

func TestAStuckTaskFailsAndAnUnusableModelEndsTheRun(t *testing.T) {
	tasks, err := load(t, "{name: a, prompt: p, checks: [{file: a}]}\n---\n{name: b, prompt: p, checks: [{file: a}]}")
	testenv.Must(t, err)
	with, _ := options(t, modeltest.Fail(401, "no"), modeltest.Hang("Let me"))
	if report, err := eval.Run(t.Context(), tasks, with); err == nil || !strings.Contains(err.Error(), "API key") || len(report.Tasks) > 0 {
		t.Errorf("report = %+v, %v", report, err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	with.Timeout, with.Progress = 500*time.Millisecond, func(eval.Result) { interrupt() }
	if report, err := eval.Run(ctx, tasks, with); err == nil || report.Tuned.Tasks != 1 || !strings.Contains(report.Tasks[0].Failure, "longer than") {
		t.Errorf("report = %+v, %v", report, err)
	}
}

func TestABadTaskIsExplained(t *testing.T) {
	for text, says := range map[string]string{
		"prompt: p\ncheks: []": "line 2",
		"prompt: p":            "at least one check",
		"{prompt: p, files: {../a: x}, checks: [{file: a}]}":                      "inside the workspace",
		"{prompt: p, checks: [{file: a, run: b}]}":                                "exactly one of",
		"{prompt: p, checks: [{answer: true, has: ['(']}]}":                       "not a regular expression",
		"{prompt: p, checks: [{file: a, movedFrom: b}]}":                          "not one of the task's files",
		"{prompt: p, binary: {a: '!'}, checks: [{file: a}]}":                      "not base64",
		"{prompt: p, checks: [{file: a}]}\n---\n{prompt: q, checks: [{file: a}]}": "another task named",
		"# nothing": "no .yaml file with a task",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

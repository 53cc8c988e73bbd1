package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"osagent/internal/testenv"
)

// terminal is a shell in tmux: a real pseudo-terminal, with a screen and a scrollback that can be read.
type terminal struct {
	*world
	socket string
}

func (w *world) terminal(shell ...string) terminal {
	if shell == nil {
		shell = []string{"bash", "--norc"}
	}
	w.env = append(w.env, "PATH="+filepath.Dir(w.program("osagent"))+":"+w.variable("PATH"), "PS1=shell$ ", "OSAGENT_KEYRING=off")
	term := terminal{w, filepath.Join(w.home, "tmux")}
	term.tmux(append([]string{"new-session", "-d", "-x", "80", "-y", "24"}, shell...)...)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("the terminal shows:\n%s", term.text())
		}
		running := testenv.Descendants(w.t, term.shell())
		term.tmux("kill-server")
		testenv.WaitGone(w.t, running...)
	})
	term.await("shell$")
	return term
}

func (w *world) variable(name string) (value string) {
	for _, variable := range w.env {
		if rest, found := strings.CutPrefix(variable, name+"="); found {
			value = rest
		}
	}
	return value
}

func (term terminal) tmux(arguments ...string) string {
	term.t.Helper()
	command := exec.Command(testenv.Program(term.t, "tmux"), append([]string{"-u", "-f", "/dev/null", "-S", term.socket}, arguments...)...)
	command.Dir, command.Env = term.work, term.env
	output, err := command.CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %q: %v: %s", arguments, err, output)
	}
	return string(output)
}

func (term terminal) fact(format string) string {
	return strings.TrimSpace(term.tmux("display", "-p", format))
}

func (term terminal) shell() int {
	pid, _ := strconv.Atoi(term.fact("#{pane_pid}"))
	return pid
}

// text is the scrollback and the screen, with the rows that the terminal folded joined again.
func (term terminal) text() string {
	var text strings.Builder
	for line := range strings.Lines(term.tmux("capture-pane", "-p", "-J", "-S", "-")) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return strings.TrimRight(text.String(), "\n")
}

func (term terminal) until(what string, shows func(text string) bool) {
	term.t.Helper()
	testenv.Eventually(term.t, what, func() bool {
		time.Sleep(20 * time.Millisecond)
		return shows(term.text())
	})
}

func (term terminal) await(parts ...string) {
	term.t.Helper()
	for _, part := range parts {
		term.until(fmt.Sprintf("the terminal shows %q", part), func(text string) bool { return strings.Contains(text, part) })
	}
}

// awaitEnd waits for something in the last rows, where the live frame is.
func (term terminal) awaitEnd(part string) {
	term.t.Helper()
	term.until(fmt.Sprintf("the last rows show %q", part), func(text string) bool {
		lines := strings.Split(text, "\n")
		return strings.Contains(strings.Join(lines[max(len(lines)-2-strings.Count(part, "\n"), 0):], "\n"), part)
	})
}

func (term terminal) awaitIdle() { term.t.Helper(); term.awaitEnd("❯ Ask for something") }

// awaitChoice waits for a question about something to take keys.
func (term terminal) awaitChoice(about string) {
	term.t.Helper()
	term.until("it asks about "+about, func(text string) bool {
		_, after, _ := strings.Cut(text, about)
		return strings.Contains(after, "Press a key")
	})
}

func (term terminal) awaitShell() {
	term.t.Helper()
	term.until("the shell is back", func(text string) bool { return strings.HasSuffix(text, "shell$") })
}

func (term terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }

func (term terminal) write(text string) { term.press("-l", "--", text) }

func (term terminal) enter(text string) {
	term.write(text)
	term.press("Enter")
}

func (term terminal) paste(text string) {
	term.tmux("set-buffer", "--", text)
	term.tmux("paste-buffer", "-p")
}

func (term terminal) chat(command string) terminal {
	term.t.Helper()
	term.enter(command)
	term.awaitIdle()
	return term
}

// shows checks how often each text is there.
func (term terminal) shows(times int, parts ...string) {
	term.t.Helper()
	for _, part := range parts {
		if got := strings.Count(term.text(), part); got != times {
			term.t.Errorf("%q shows %d times, want %d", part, got, times)
		}
	}
}

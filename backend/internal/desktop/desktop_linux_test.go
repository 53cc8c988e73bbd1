package desktop

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/internal/x11"
	"osagent/internal/testenv"
)

func newWorld(t *testing.T) *tooltest.World {
	w := tooltest.New(t)
	w.Tools = Tools(w.FS(), 0)
	return w
}

// installViewer sets up an app that writes down its arguments, as the one for text, folders and the web.
func installViewer(w *tooltest.World) (opened func() string) {
	testenv.Program(w, "xdg-open")
	testenv.Program(w, "gio")
	testenv.StartDisplay(w)
	w.Write("../viewer", "#!/bin/sh\nprintf '[%s]' \"$@\" > ~/partial; mv ~/partial ~/opened\n")
	testenv.Must(w, os.Chmod(w.Path("../viewer"), 0o755))
	entry := "[Desktop Entry]\nType=Application\nExec=" + w.Path("../viewer") + " %U\nName="
	w.Write("../.local/share/applications/viewer.desktop", entry+"Test Viewer\n[Desktop Action new]\nName=New Window\n")
	w.Write("share/applications/planted.desktop", entry+"Planted\n")
	w.Write("../.config/mimeapps.list", "[Default Applications]\ntext/plain=viewer.desktop\ninode/directory=viewer.desktop\nx-scheme-handler/https=viewer.desktop\n")
	w.Setenv("XDG_DATA_DIRS", w.Path("share"))
	w.Setenv("XDG_CURRENT_DESKTOP", "X-Generic")
	w.Setenv("BROWSER", w.Path("../viewer"))
	return func() string {
		testenv.Eventually(w, "the viewer runs", func() bool { return testenv.Exists(w.Path("../opened")) })
		defer os.Remove(w.Path("../opened"))
		return w.Read("../opened")
	}
}

func TestOpen(t *testing.T) {
	w := newWorld(t)
	w.Touch("-n $(id);.txt", "run.sh", "../.ssh/key.txt")
	w.Call("open", `{"target":"."}`).Fails("no graphical session")
	opened := installViewer(w)
	for name, want := range map[string][2]string{
		"-n $(id);.txt":             {w.Path("-n $(id);.txt"), "open " + w.Path("-n $(id);.txt") + " in its usual app"},
		"file://" + w.Workspace:     {w.Workspace, "show the folder " + w.Workspace},
		"https://example.com/a?b&c": {"https://example.com/a?b&c", "open https://example.com/a?b&c in your browser"},
		"viewer":                    {"", "start the app Test Viewer"},
	} {
		effects := w.Call("open", fmt.Sprintf(`{"target":%q}`, name)).Says().Effects
		declared := strings.Join(slices.Concat(effects.Reads, effects.Hosts), "")
		if got := opened(); got != "["+want[0]+"]" || effects.Risk != agent.Disruptive || effects.Action != want[1] || declared != want[0] && declared != "example.com" {
			t.Errorf("%s: opened %s with %+v", name, got, effects)
		}
	}
	w.Link("notes.txt", "run.sh")
	for name, want := range map[string]string{
		"run.sh": "might run it", "notes.txt": "might run it", "share/applications/planted.desktop": "might run it", "Planted": "there is no",
		"sh": "there is no", "--help": "there is no", "~/.ssh/key.txt": "hidden", "vscode://file/x": "only http", "a/b.txt": "no such file",
	} {
		if call := w.Call("open", fmt.Sprintf(`{"target":%q}`, name)).Fails(want); call.Effects.Risk != agent.ReadOnly {
			t.Errorf("%s would be asked about", name)
		}
	}
}

func TestClipboard(t *testing.T) {
	w := newWorld(t)
	xclip, pwsh := testenv.Program(t, "xclip"), testenv.Program(t, "pwsh")
	const text = "-o $(id) é中\nnext"
	arguments := fmt.Sprintf(`{"text":%q}`, text)
	w.Call("clipboard_write", arguments).Fails("no graphical session")
	testenv.StartDisplay(w)
	if effects := w.Call("clipboard_write", arguments).Says("16 characters").Effects; effects.Risk != agent.Disruptive || effects.Preview().Text != text {
		t.Errorf("declared %+v", effects)
	}
	testenv.Eventually(t, "the text can be pasted", func() bool {
		pasted, _ := exec.Command(xclip, "-o", "-selection", "clipboard").Output()
		return string(pasted) == text
	})

	_, input, _ := clipboardHelpers("windows", os.Getenv, text)
	script := exec.Command(pwsh, "-NoProfile", "-Command", `function Set-Clipboard($Value) { [Console]::Out.WriteLine($Value) }
		function Get-StartApps { [pscustomobject]@{Name='Éditeur'; AppID='A!B'} }; `+setClipboardScript+"; "+startAppsScript)
	script.Stdin = strings.NewReader(input)
	output, err := script.Output()
	if rest, set := strings.CutPrefix(string(output), text); err != nil || !set || fmt.Sprint(parseStartApps(rest)) != `[{Éditeur [] shell:AppsFolder\A!B}]` {
		t.Errorf("Windows's scripts gave %q, %v", output, err)
	}

	t.Setenv("PATH", "")
	t.Setenv("WAYLAND_DISPLAY", "absent")
	w.Call("clipboard_write", arguments).Fails("install wl-clipboard or xclip or xsel")
}

// startNamed runs a shell that waits for input, under a name that no other process has.
func startNamed(w *tooltest.World, script string) (name string, pid int, exited <-chan struct{}) {
	name = "t" + strings.ToLower(rand.Text()[:12])
	w.Link(name, testenv.Program(w, "bash"))
	command := exec.Command(w.Path(name), "-c", script+"; : > ~/ready-"+name+"; read", "--password=s3cr3t")
	_, err := command.StdinPipe()
	testenv.Must(w, err)
	exited = testenv.Start(w, command)
	testenv.Eventually(w, "it is ready", func() bool { return testenv.Exists(w.Path("../ready-" + name)) })
	return name, command.Process.Pid, exited
}

func TestListAndQuit(t *testing.T) {
	w := newWorld(t)
	name, pid, exited := startNamed(w, ":")
	if call := w.Call("list_processes", `{"name":"`+name+`"}`).Says("1 program", name+": ", fmt.Sprint("pid ", pid)).Omits("s3cr3t"); call.Effects.Risk != agent.Sensitive {
		t.Errorf("declared %+v", call.Effects)
	}
	if effects := w.Call("quit_app", `{"name":"`+name+`"}`).Says("has quit").Effects; effects.Risk != agent.Disruptive || effects.Action != "quit "+name {
		t.Errorf("declared %+v", effects)
	}
	<-exited
	w.Call("quit_app", `{"name":"`+name+`"}`).Fails("nothing called")
	for _, pid := range []int{os.Getpid(), os.Getppid()} {
		if effects := w.Declared("quit_app", fmt.Sprintf(`{"pid":%d}`, pid)); effects.Risk != agent.Sensitive {
			t.Errorf("process %d could be quit: %+v", pid, effects)
		}
	}
	w.Tools = []agent.Tool{quitTool(1000, 200*time.Millisecond)}
	_, pid, _ = startNamed(w, "trap '' TERM")
	w.Call("quit_app", fmt.Sprintf(`{"pid":%d}`, pid)).Fails("still running")
}

func TestAProgramWithAWindowIsAskedThroughIt(t *testing.T) {
	w := newWorld(t)
	testenv.StartDisplay(w)
	w.Tools = []agent.Tool{quitTool(1000, 200*time.Millisecond)}
	_, pid, _ := startNamed(w, ":")
	display, err := x11.Connect()
	testenv.Must(t, err)
	defer display.Close()
	atom := func(name string) xproto.Atom {
		reply, err := xproto.InternAtom(display, false, uint16(len(name)), name).Reply()
		testenv.Must(t, err)
		return reply.Atom
	}
	set := func(window xproto.Window, property string, value uint32) {
		data := make([]byte, 4)
		xgb.Put32(data, value)
		testenv.Must(t, xproto.ChangePropertyChecked(display, xproto.PropModeReplace, window, atom(property), xproto.AtomCardinal, 32, 1, data).Check())
	}
	root := xproto.Setup(display).DefaultScreen(display).Root
	window, _ := xproto.NewWindowId(display)
	xproto.CreateWindow(display, 0, window, root, 0, 0, 10, 10, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	set(window, "_NET_WM_PID", uint32(pid))
	set(window, "WM_PROTOCOLS", uint32(atom("WM_DELETE_WINDOW")))
	set(root, "_NET_CLIENT_LIST", uint32(window))

	w.Call("quit_app", fmt.Sprintf(`{"pid":%d}`, pid)).Fails("asking the user to save")
	testenv.Eventually(t, "the window is asked to close", func() bool {
		event, _ := display.PollForEvent()
		message, _ := event.(xproto.ClientMessageEvent)
		return message.Window == window && message.Data.Data32[0] == uint32(atom("WM_DELETE_WINDOW"))
	})
}

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"osagent/internal/testenv"
)

// screen is a world's own X server, window manager and session bus.
type screen struct {
	*world
	bus *dbus.Conn
	// title is that of the window that is looked at: the overlay's, unless this is from main.
	title string
}

func (s screen) main() screen {
	s.title = "OSagent"
	return s
}

// firstLine starts a program, and waits for its first line of output.
func (w *world) firstLine(argv ...string) string {
	argv[0] = testenv.Program(w.t, argv[0])
	p := w.command(argv...).start()
	testenv.Eventually(w.t, argv[0]+" is up", func() bool { return strings.Contains(p.stdout.String(), "\n") })
	return strings.TrimSpace(p.stdout.String())
}

// startBus starts a session bus that starts no services, so that the test leaves none behind.
func (w *world) startBus() (address string) {
	runtimeDir := filepath.Join(w.home, "run")
	testenv.Must(w.t, os.Mkdir(runtimeDir, 0o700))
	busConfig := filepath.Join(runtimeDir, "bus.conf")
	testenv.Write(w.t, busConfig, `<busconfig><type>session</type><listen>unix:dir=`+runtimeDir+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	address = w.firstLine("dbus-daemon", "--config-file", busConfig, "--nofork", "--print-address")
	w.env = append(w.env, "DBUS_SESSION_BUS_ADDRESS="+address, "XDG_RUNTIME_DIR="+runtimeDir)
	return address
}

func (w *world) withScreen() screen {
	display := w.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	address := w.startBus()
	w.env = append(w.env, "DISPLAY=:"+display, "NO_AT_BRIDGE=1", "OMP_THREAD_LIMIT=1")
	w.firstLine("openbox", "--startup", "echo up")
	bus, err := dbus.Connect(address)
	testenv.Must(w.t, err)
	w.t.Cleanup(func() { _ = bus.Close() })
	return screen{w, bus, "Ask OSagent"}
}

// output runs a program to its end, and returns "" if it fails.
func (s screen) output(argv ...string) string {
	p := s.command(append([]string{testenv.Program(s.t, argv[0])}, argv[1:]...)...)
	if p.Run() != nil {
		return ""
	}
	return strings.TrimSpace(p.stdout.String())
}

func (s screen) xdotool(arguments ...string) string {
	return s.output(append([]string{"xdotool"}, arguments...)...)
}

// window returns the id of the visible window with this title, or "".
func (s screen) window(title string) string {
	for id := range strings.FieldsSeq(s.xdotool("search", "--onlyvisible", "--name", title)) {
		if s.xdotool("getwindowname", id) == title { // the search ignores case
			return id
		}
	}
	return ""
}

func (s screen) awaitShown(shown bool) {
	s.t.Helper()
	testenv.Eventually(s.t, fmt.Sprint(s.title, " is up and focused: ", shown), func() bool {
		if id := s.window(s.title); id != "" {
			return shown && s.xdotool("getwindowfocus") == id
		}
		return !shown
	})
}

func (s screen) say(text string) {
	s.xdotool("type", "--delay", "15", text)
	s.xdotool("key", "Return")
}

// awaitText reads the window's pixels until they spell text. With
// OSAGENT_SCREENSHOTS set to a folder, it leaves the picture there.
func (s screen) awaitText(text string) {
	s.t.Helper()
	picture, enlarged := filepath.Join(s.home, "screen.png"), filepath.Join(s.home, "enlarged.png")
	if folder := os.Getenv("OSAGENT_SCREENSHOTS"); folder != "" {
		picture = filepath.Join(folder, s.t.Name()+" "+text+".png")
	}
	testenv.Eventually(s.t, s.title+" shows "+text, func() bool {
		id := s.window(s.title)
		if id == "" {
			return false
		}
		s.output("import", "-window", id, picture)
		s.output("convert", picture, "-colorspace", "Gray", "-resize", "200%", enlarged)
		unspaced := strings.NewReplacer(" ", "").Replace // in some fonts a space is too narrow to be read
		return strings.Contains(unspaced(s.output("tesseract", enlarged, "-", "--psm", "11")), unspaced(text))
	})
}

// click presses the last word in the window that reads as text, in the picture that awaitText took.
func (s screen) click(word string) {
	s.t.Helper()
	var x, y int
	for line := range strings.Lines(s.output("tesseract", filepath.Join(s.home, "enlarged.png"), "-", "--psm", "11", "tsv")) {
		if fields := strings.Fields(line); len(fields) == 12 && fields[11] == word {
			x, _ = strconv.Atoi(fields[6])
			y, _ = strconv.Atoi(fields[7])
		}
	}
	if x == 0 {
		s.t.Fatalf("%s does not show %s", s.title, word)
	}
	s.xdotool("mousemove", "--window", s.window(s.title), fmt.Sprint(x/2+4), fmt.Sprint(y/2+4), "click", "1")
}

// openOther starts another program, whose window offers a file to drag.
func (s screen) openOther(path string) {
	source := filepath.Join(s.home, "dragsource")
	code, err := filepath.Abs("testdata/dragsource.c")
	testenv.Must(s.t, err)
	s.command("sh", "-c", `cc -o "$0" "$1" $(pkg-config --cflags --libs gtk+-3.0)`, source, code).want(0, "", "")
	s.command(source, path).start()
	testenv.Eventually(s.t, "the drag source shows", func() bool { return s.window("drag source") != "" })
}

func (s screen) turnToOther() { s.xdotool("windowactivate", "--sync", s.window("drag source")) }

// drag brings the other program's file to the window, with the mouse.
func (s screen) drag() {
	pause := func() { time.Sleep(150 * time.Millisecond) } // each move is a round of messages between the two programs
	s.xdotool("mousemove", "--window", s.window("drag source"), "50", "50")
	pause()
	s.xdotool("mousedown", "1")
	for _, x := range []string{"60", "80", "100"} {
		pause()
		s.xdotool("mousemove", x, "80")
	}
	for _, x := range []string{"20", "60", "100", "140", "180"} {
		pause()
		s.xdotool("mousemove", "--window", s.window(s.title), x, "30")
	}
	pause()
	s.xdotool("mouseup", "1")
}

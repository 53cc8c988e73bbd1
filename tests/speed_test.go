package tests

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// stopwatch presses the hotkey, and watches the screen for the overlay's words.
type stopwatch struct {
	screen
	x      *xgb.Conn
	root   xproto.Window
	keys   []byte
	window xproto.Window
	area   xproto.Rectangle
	// painted is how the area looks once the overlay is at rest.
	painted []byte
}

func (s screen) newStopwatch() *stopwatch {
	x, err := xgb.NewConnDisplay(s.output("printenv", "DISPLAY"))
	testenv.Must(s.t, err)
	s.t.Cleanup(x.Close)
	testenv.Must(s.t, xtest.Init(x))
	const control, shift, space = 37, 50, 65 // Xvfb's key codes
	w := &stopwatch{screen: s, x: x, root: xproto.Setup(x).DefaultScreen(x).Root, keys: []byte{control, shift, space}}
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	time.Sleep(time.Second)
	id, err := strconv.Atoi(s.window(s.title))
	testenv.Must(s.t, err)
	w.window = xproto.Window(id)
	at, err := xproto.TranslateCoordinates(x, w.window, w.root, 0, 0).Reply()
	testenv.Must(s.t, err)
	w.area = xproto.Rectangle{X: at.DstX + 60, Y: at.DstY + 4, Width: 120, Height: 40} // clear of the blinking caret
	w.painted = w.look()
	s.pressHotkey(false)
	return w
}

func (w *stopwatch) look() []byte {
	picture, err := xproto.GetImage(w.x, xproto.ImageFormatZPixmap, xproto.Drawable(w.root), w.area.X, w.area.Y, w.area.Width, w.area.Height, ^uint32(0)).Reply()
	testenv.Must(w.t, err)
	return picture.Data
}

func (w *stopwatch) focused() bool {
	reply, err := xproto.GetInputFocus(w.x).Reply()
	testenv.Must(w.t, err)
	tree, err := xproto.QueryTree(w.x, reply.Focus).Reply() // GTK passes the focus on to a child
	return reply.Focus == w.window || err == nil && tree.Parent == w.window
}

func (w *stopwatch) lap() time.Duration {
	time.Sleep(500 * time.Millisecond)
	start := time.Now()
	for _, event := range []byte{xproto.KeyPress, xproto.KeyRelease} {
		for _, key := range w.keys {
			xtest.FakeInput(w.x, event, key, 0, w.root, 0, 0, 0)
		}
	}
	for !bytes.Equal(w.look(), w.painted) || !w.focused() {
		if time.Sleep(time.Millisecond); time.Since(start) > time.Minute {
			w.t.Fatal("the overlay never came back as it was")
		}
	}
	took := time.Since(start)
	time.Sleep(300 * time.Millisecond)
	w.pressHotkey(false)
	return took
}

// BenchmarkHotkey takes turns between the overlay and a bare window, each behind the real service.
func BenchmarkHotkey(b *testing.B) {
	ours, bare := newWorld(b).withScreen(), newWorld(b).withScreen()
	ours.serveWithHotkey()
	testenv.Must(b, os.WriteFile(filepath.Join(bare.home, "osagent"), []byte(testenv.Read(b, bare.program("osagent"))), 0o755))
	compile := bare.command("go", "build", "-tags", "desktop,production,webkit2_41", "-o", filepath.Join(bare.home, "osagent-desktop"), "./testdata/barewindow")
	compile.Dir, compile.Env = "", nil
	compile.want(0, "", "")
	bare.command(filepath.Join(bare.home, "osagent"), "serve", "--gateway-port", "0").start().awaitStderr("Press Ctrl")

	watches := map[string]*stopwatch{"ms-overlay": ours.newStopwatch(), "ms-bare": bare.newStopwatch()}
	laps := map[string][]time.Duration{}
	for b.Loop() {
		for name, watch := range watches {
			laps[name] = append(laps[name], watch.lap())
		}
	}
	for name, times := range laps {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}

// total adds up a field of the files in /proc that match.
func total(t testing.TB, field, pattern string, pids ...int) (sum float64) {
	for _, pid := range pids {
		files, err := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, pattern))
		testenv.Must(t, err)
		for _, file := range files {
			for _, match := range regexp.MustCompile(`(?m)^`+field+`:\s+(\d+)`).FindAllStringSubmatch(testenv.Read(t, file), -1) {
				value, _ := strconv.ParseFloat(match[1], 64)
				sum += value
			}
		}
	}
	return sum
}

// BenchmarkIdle watches the service, with its tray, hotkey and hidden overlay, for a minute after a chat.
func BenchmarkIdle(b *testing.B) {
	s := newWorld(b, modeltest.Bash("touch a"), modeltest.Say("The walrus is ready.")).withScreen()
	pid := s.serveWithHotkey().Process.Pid
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.say("go")
	s.awaitText("The walrus is ready")
	s.pressHotkey(false)
	time.Sleep(10 * time.Second)
	wakeups := func() float64 { return total(b, "voluntary_ctxt_switches", "task/*/status", pid) }
	before := wakeups()
	time.Sleep(time.Minute)
	b.ReportMetric(wakeups()-before, "wakeups/min")
	b.ReportMetric(total(b, "Rss", "smaps_rollup", pid)/1000, "MB-service")
	var overlay []int
	for _, child := range testenv.Descendants(b, pid) {
		if strings.Contains(child.Command, "--window") || strings.Contains(child.Command, "WebKit") {
			overlay = append(overlay, child.PID)
		}
	}
	b.ReportMetric(total(b, "Pss", "smaps_rollup", overlay...)/1000, "MB-overlay")
	b.ReportMetric(0, "ns/op")
}

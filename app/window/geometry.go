package window

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"time"

	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// Sizes in logical pixels. The overlay's page asks for its height.
const (
	overlayWidth                       = 720
	overlayMinHeight, overlayMaxHeight = 56, 640
	mainWidth, mainHeight              = 1040, 720
	mainMinWidth, mainMinHeight        = 480, 420
	unlimited                          = 16384
)

// geometry is a window's place on the whole desktop, in the toolkit's units. A maximised
// window has the place that it would go back to.
type geometry struct {
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// screen is the part of a monitor that panels leave free.
type screen struct {
	image.Rectangle
	// scale is the toolkit's units in a logical pixel.
	scale float64
}

func (s screen) units(pixels int) int { return int(float64(pixels) * s.scale) }

// overlayOn centres the overlay as it is when fully grown, so that its top edge
// stays put while an answer makes it taller.
func overlayOn(s screen, height int) geometry {
	return geometry{
		X: s.Min.X + max((s.Dx()-s.units(overlayWidth))/2, 0), Y: s.Min.Y + max((s.Dy()-s.units(overlayMaxHeight))*2/5, 0),
		Width: s.units(overlayWidth), Height: s.units(height),
	}
}

// mainOn keeps the saved place if enough of the title bar is on a screen to take hold
// of. Otherwise it centres the window on the active screen.
func mainOn(screens []screen, active screen, saved geometry) geometry {
	if saved.Width < mainMinWidth || saved.Height < mainMinHeight || max(saved.Width, saved.Height) > unlimited {
		saved = geometry{Width: active.units(mainWidth), Height: active.units(mainHeight)}
		screens = nil
	}
	titleBar := image.Rect(saved.X, saved.Y, saved.X+saved.Width, saved.Y+30)
	for _, s := range screens {
		if seen := titleBar.Intersect(s.Rectangle); seen.Dx() >= 120 && seen.Dy() >= 20 {
			saved.Width, saved.Height = min(saved.Width, s.Dx()), min(saved.Height, s.Dy())
			return saved
		}
	}
	saved.Width, saved.Height = min(saved.Width, active.Dx()*19/20), min(saved.Height, active.Dy()*9/10)
	saved.X, saved.Y = active.Min.X+(active.Dx()-saved.Width)/2, active.Min.Y+(active.Dy()-saved.Height)*2/5
	return saved
}

func geometryFile(dir datadir.Dir) string { return filepath.Join(string(dir), ".window.json") }

// loadGeometry returns nothing for a file that is missing or damaged.
func loadGeometry(dir datadir.Dir) (saved geometry) {
	if data, err := os.ReadFile(geometryFile(dir)); err != nil || json.Unmarshal(data, &saved) != nil {
		return geometry{}
	}
	return saved
}

func (f *frame) moved() {
	select {
	case f.moves <- struct{}{}:
	default:
	}
}

// followMoves remembers the place once the window is at rest, since a new size
// arrives before the news that it is the maximised one.
func (f *frame) followMoves() {
	var rested <-chan time.Time
	for {
		select {
		case <-f.moves:
			rested = time.After(300 * time.Millisecond)
		case <-rested:
			f.remember()
		}
	}
}

// remember saves the main window's place.
func (f *frame) remember() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isOverlay() || !f.state.Visible {
		return
	}
	now, usable := f.native.geometry()
	if now.Maximised {
		now = f.remembered
		now.Maximised = true
	}
	if data, err := json.Marshal(now); err == nil && usable && now != f.remembered {
		f.remembered = now
		_ = atomicfile.Write(geometryFile(f.dir), data, 0o600) // the window then opens where it last could
	}
}

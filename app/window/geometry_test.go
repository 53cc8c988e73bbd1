package window

import (
	"image"
	"testing"
)

var (
	laptop  = screen{image.Rect(0, 30, 1280, 720), 1}
	monitor = screen{image.Rect(-3840, 0, 0, 2160), 2}
)

func TestTheMainWindowIsRestoredOnlyWhereItCanBeReached(t *testing.T) {
	onMonitor := geometry{-3000, 200, 2000, 1500, true}
	for name, c := range map[string]struct {
		screens     []screen
		saved, want geometry
	}{
		"first launch":           {[]screen{monitor}, geometry{}, geometry{-2960, 288, 2080, 1440, false}},
		"small screen":           {[]screen{laptop}, geometry{}, geometry{120, 57, 1040, 621, false}},
		"on another screen":      {[]screen{laptop, monitor}, onMonitor, onMonitor},
		"that screen is gone":    {[]screen{laptop}, onMonitor, geometry{32, 57, 1216, 621, true}},
		"title bar under a bar":  {[]screen{laptop}, geometry{50, 0, 600, 500, false}, geometry{340, 106, 600, 500, false}},
		"the screen has shrunk":  {[]screen{laptop}, geometry{0, 30, 1900, 1000, false}, geometry{0, 30, 1280, 690, false}},
		"a size that is no size": {[]screen{laptop}, geometry{50, 50, -1, 9, false}, geometry{120, 57, 1040, 621, false}},
	} {
		if got := mainOn(c.screens, c.screens[0], c.saved); got != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheOverlayIsCentredOnItsScreen(t *testing.T) {
	if got := overlayOn(monitor, 56); got != (geometry{-2640, 352, 1440, 112, false}) {
		t.Errorf("%+v", got)
	}
	if short, tall := overlayOn(laptop, 56), overlayOn(laptop, 640); short.Y != tall.Y || tall.Y+tall.Height > laptop.Max.Y {
		t.Errorf("%+v, then %+v", short, tall)
	}
}

package tests

import (
	"slices"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

// onWayland has the service ask the portal for its hotkey, while its windows stay on the test's X server.
var onWayland = []string{"WAYLAND_DISPLAY=absent", "GDK_BACKEND=x11"}

func TestAMissingHotkeyIsExplained(t *testing.T) {
	s := newWorld(t).withScreen()
	s.serveWithHotkey()
	for says, more := range map[string][]string{"is taken by another program": nil, "osagent toggle": onWayland} {
		second := newWorld(t)
		second.configure(`"desktop": {"keepOverlayReady": false}`)
		second.env = slices.Concat(s.env, []string{"HOME=" + second.home}, more)
		service := second.serve()
		service.awaitStderr("No hotkey")
		if status, _ := call[protocol.Status](service, "GET", "/api/status", ""); !strings.Contains(status.HotkeyProblem, says) {
			t.Errorf("status = %+v", status)
		}
	}
}

func TestTheHotkeyIsRecordedAndFollowsAHandEdit(t *testing.T) {
	s := newWorld(t).withScreen()
	service := s.serveWithHotkey()
	call[struct{}](service, "POST", "/api/window/show", `{"page":"settings"}`)
	s.main().awaitText("Start at login")
	s.main().click("Space")
	s.xdotool("key", "ctrl+alt+k")
	service.awaitStderr("Press Ctrl+Alt+K")
	s.xdotool("key", "ctrl+alt+k")
	s.awaitShown(true)

	s.configure(`"hotkey": "Ctrl+F9"`)
	service.awaitStderr("Press Ctrl+F9")
	s.xdotool("key", "ctrl+F9")
	s.awaitShown(false)
}

func TestTheHotkeyOnWaylandComesThroughThePortal(t *testing.T) {
	s := newWorld(t).withScreen()
	portal := s.servePortal()
	s.env = append(s.env, onWayland...)
	service := s.serveWithHotkey()
	if trigger := <-portal.triggers; trigger != "CTRL+SHIFT+space" {
		t.Errorf("it asked for %q", trigger)
	}
	portal.press()
	s.awaitShown(true)

	portal.declines.Store(true)
	s.configure(`"hotkey": "Ctrl+F9"`)
	testenv.Eventually(t, "the refusal is explained", func() bool {
		status, _ := call[protocol.Status](service, "GET", "/api/status", "")
		return strings.Contains(status.HotkeyProblem, "still Ctrl+Shift+Space: Ctrl+F9 was not granted")
	})
}

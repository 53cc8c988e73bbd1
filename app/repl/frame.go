package repl

import (
	"cmp"
	"fmt"
	"time"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// frame is, from the top: what is on its way, what the run is at, the input, and the status line.
func (s *session) frame() console.Frame {
	width, height := s.console.Width(), s.console.Height()
	above := []styled.Line{nil}
	unsettled := s.view.unsettled()
	if s.view.state == protocol.Running {
		above = append(above, s.view.doing())
	}
	for _, message := range s.view.queued[max(len(s.view.queued)-3, 0):] {
		above = append(above, styled.Faint.Line("  Next: "+message.Text[:min(len(message.Text), 4*width)]))
	}
	var input console.Frame
	if room := max(height*2/3, 1); s.question != nil {
		input = s.questionFrame(width, room)
	} else {
		input = s.composer.view(width, room)
	}
	frame := input.Under(above...)
	if len(s.composer.menu.options) == 0 {
		frame = frame.Over(s.statusLine())
	}
	var rows []styled.Line
	room := max(height-len(frame.Lines), 0)
	for _, line := range unsettled[max(len(unsettled)-room, 0):] {
		rows = append(rows, line.Break(width)...)
	}
	if s.view.state == protocol.Running {
		frame = frame.Steady()
	}
	return frame.Under(rows[max(len(rows)-room, 0):]...)
}

// doing names what the run is at, and for how long it has gone on.
func (t *transcript) doing() styled.Line {
	doing := "Working"
	if t.reasoning.Len() > 0 && t.streamed.Len() == 0 {
		doing = "Thinking"
	}
	elapsed := time.Since(t.since).Truncate(time.Second)
	return console.Spinner().Add(styled.Plain, cmp.Or(t.activity, doing)).Add(styled.Faint, fmt.Sprintf(" · %s · Esc stops", elapsed))
}

// statusLine puts the warnings first, where a narrow terminal does not cut them off.
func (s *session) statusLine() styled.Line {
	if s.awaitsSecondInterrupt() {
		return styled.Yellow.Line("  Press Ctrl-C again to exit")
	}
	setup, use := s.setup, s.view.use
	when := func(applies bool, text string) string {
		if applies {
			return text
		}
		return ""
	}
	fullness := when(use.MaxTokens > 0, fmt.Sprintf("%d%% of context", min(max(use.Percent, 1), 100)))
	warnings := words.Dotted(
		when(setup.Sandbox == "none", "no sandbox"), when(setup.Policy == "all", "never asks"),
		when(setup.RemoteHost != "", "→ "+setup.RemoteHost), when(use.Percent >= 75, fullness),
	)
	return styled.Yellow.Line("  "+warnings).Add(styled.Faint, when(warnings != "", " · ")+words.Dotted(
		cmp.Or(setup.Model, "no model"), when(setup.Policy != "auto" && setup.Policy != "all", setup.Policy), when(use.Percent < 75, fullness),
		when(len(s.view.jobs) > 0, words.Count(len(s.view.jobs), "job")), words.Speed(s.view.speed), words.Where(s.chat),
	))
}

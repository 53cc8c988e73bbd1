package cli

import (
	"errors"
	"strings"

	"osagent/app/hotkey"
	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/display"
)

func init() {
	register[doctorCommand](setupGroup, "doctor", "Check all that OSagent depends on, and say how to mend it.")
}

type doctorCommand struct{ listing }

func (c doctorCommand) Run(in invocation) (err error) {
	diagnostics := engine.Diagnose(in.ctx, in.dir, in.flags.overrides(), desktopOf(in))
	if in.ctx.Err() != nil {
		return errInterrupted
	}
	if c.JSON {
		err = stdio.JSON(diagnostics)
	} else {
		show(checkTable(diagnostics.Checks))
	}
	var failed []string
	for _, check := range diagnostics.Checks {
		if !check.OK && !check.Optional {
			failed = append(failed, check.Name)
		}
	}
	if len(failed) > 0 {
		return errors.New("these need mending: " + strings.Join(failed, ", "))
	}
	return err
}

// desktopOf asks a running service about its hotkey, which would otherwise seem to be taken.
func desktopOf(in invocation) (desktop engine.Desktop) {
	var served protocol.Status
	switch desktop.ServiceURL, served = remote.Status(in.ctx, in.dir); {
	case !display.Present():
	case desktop.ServiceURL != "":
		desktop.HotkeyProblem = func() string { return served.HotkeyProblem }
	default:
		desktop.HotkeyProblem = func() string {
			keys, err := engine.SettingsFile{Dir: in.dir}.Get("hotkey")
			if err == nil {
				err = hotkey.New(func() {}, func(string) {}).Try(keys.Text())
			}
			if err != nil {
				return err.Error()
			}
			return ""
		}
	}
	return desktop
}

func checkTable(checks []protocol.Check) (table styled.Table) {
	for _, check := range checks {
		mark := styled.Green.Line("✓ ")
		if !check.OK && check.Optional {
			mark = styled.Yellow.Line("- ")
		} else if !check.OK {
			mark = styled.Red.Line("✗ ")
		}
		table.Rows = append(table.Rows, []styled.Line{mark.Add(styled.Plain, check.Name), styled.Plain.Line(check.Detail)})
		if !check.OK {
			table.Rows = append(table.Rows, []styled.Line{nil, styled.Cyan.Line(check.Fix)})
		}
	}
	return table
}

// Package autostart has the system start the service when the user logs in.
package autostart

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/internal/datadir"
	"osagent/internal/install"
)

// Set adds or removes the entry for a data folder. It writes only what is out of date.
func Set(dir datadir.Dir, on bool) error {
	e := entry{data: string(dir)}
	if home, err := os.UserHomeDir(); err == nil {
		if usual, _ := filepath.EvalSymlinks(filepath.Join(home, datadir.DefaultName)); usual == e.data {
			e.data = ""
		}
	}
	change := remove
	if on {
		change = add
	}
	if err := change(e); err != nil {
		return fmt.Errorf("cannot change whether OSagent starts at login: %w", err)
	}
	return nil
}

// entry starts one data folder's service.
type entry struct {
	// data is "" for the usual folder.
	data string
}

// name differs between data folders, so that each service changes only its own entry.
func (e entry) name() string {
	if e.data == "" {
		return "osagent"
	}
	return fmt.Sprintf("osagent-%.4x", sha256.Sum256([]byte(e.data)))
}

func (e entry) serve(program string) []string {
	if e.data == "" {
		return []string{program, "serve"}
	}
	return []string{"/usr/bin/env", datadir.Variable + "=" + e.data, program, "serve"}
}

// desktopEntry returns an XDG autostart file, and the line of it that holds the command.
func (e entry) desktopEntry(program string) (text, command string) {
	command = install.ExecLine(e.serve(program)...)
	return "[Desktop Entry]\nType=Application\nName=OSagent\nComment=Keeps the hotkey and the tray icon ready\nIcon=osagent\nTerminal=false\n" + command, command
}

func (e entry) label() string { return "app." + e.name() + ".service" }

// launchAgent returns a property list for launchd.
func (e entry) launchAgent(program string) string {
	var arguments strings.Builder
	for _, word := range e.serve(program) {
		arguments.WriteString("<string>")
		_ = xml.EscapeText(&arguments, []byte(word)) // a Builder takes all it is given
		arguments.WriteString("</string>")
	}
	return xml.Header + `<plist version="1.0">
<dict>
	<key>Label</key><string>` + e.label() + `</string>
	<key>ProgramArguments</key><array>` + arguments.String() + `</array>
	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`
}

// runCommand returns a value for Windows's Run key. It goes through the window's
// program, since the core would open a console. A path there holds no quote.
func (e entry) runCommand(windowProgram string) string {
	command := `"` + windowProgram + `" --background`
	if e.data == "" {
		return command
	}
	closingBackslashes := e.data[len(strings.TrimRight(e.data, `\`)):]
	return command + ` "` + e.data + closingBackslashes + `"`
}

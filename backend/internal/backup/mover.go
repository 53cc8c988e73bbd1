package backup

import (
	"io/fs"
	"strings"

	"osagent/backend/internal/snapshot"
)

// mover turns one computer's paths into another's. It works on their text alone, whichever system runs it.
type mover struct{ from, to computer }

func (c computer) isWindows() bool { return c.System == "windows" }

// slashed returns one of the computer's paths with slashes between its names.
func (c computer) slashed(path string) string {
	if c.isWindows() {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

func (c computer) isAbsolute(path string) bool {
	if path = c.slashed(path); c.isWindows() {
		return len(path) >= 3 && path[1:3] == ":/" || strings.HasPrefix(path, "//")
	}
	return strings.HasPrefix(path, "/")
}

// below returns what follows a folder in a path: "", or a slash and more.
func (c computer) below(path, folder string) (rest string, inside bool) {
	path, folder = c.slashed(path), strings.TrimRight(c.slashed(folder), "/")
	if folder == "" || len(path) < len(folder) {
		return "", false
	}
	start, rest := path[:len(folder)], path[len(folder):]
	return rest, (start == folder || c.isWindows() && strings.EqualFold(start, folder)) && (rest == "" || rest[0] == '/')
}

// move returns a path that was in the data folder or the home as it is now, and any other text as it was.
// It does not fit if it is a full path that can mean nothing here, such as D:\Photos on Linux.
func (m mover) move(path string) (moved string, fits bool) {
	for _, pair := range [][2]string{
		{m.from.Data, m.to.Data}, {m.from.DataLink, m.to.Data}, {m.from.Home, m.to.Home}, {m.from.HomeLink, m.to.Home}, {"~", "~"},
	} {
		rest, inside := m.from.below(path, pair[0])
		switch {
		case !inside || pair[1] == "":
			continue
		case pair[0] == pair[1] && m.from.isWindows() == m.to.isWindows():
			return path, true
		case !m.to.isWindows() || pair[1] == "~":
			return strings.TrimRight(pair[1], "/") + rest, true
		case strings.ContainsAny(rest, `\:`): // Windows would take it for another path
			return path, false
		}
		return strings.TrimRight(pair[1], `\`) + strings.ReplaceAll(rest, "/", `\`), true
	}
	return path, !m.from.isAbsolute(path) || m.from.isWindows() == m.to.isWindows()
}

func (m mover) moved(path string) string {
	path, _ = m.move(path)
	return path
}

// adapt gives what undo remembers of a file the owner and the mode that a copy of it has here.
func (m mover) adapt(state *snapshot.State) {
	if m.from.isWindows() || int(state.Owner) == m.from.User {
		state.Owner = uint32(max(m.to.User, 0))
	}
	if m.from.isWindows() || int(state.Group) == m.from.Group {
		state.Group = uint32(max(m.to.Group, 0))
	}
	if m.from.isWindows() == m.to.isWindows() || state.Kind != snapshot.File && state.Kind != snapshot.Folder {
		return
	}
	mode := fs.FileMode(0o444)
	if state.Mode&0o200 != 0 {
		mode = 0o666
	}
	if state.Kind == snapshot.Folder {
		mode |= 0o111
	}
	if state.Mode, state.Attributes = mode, ""; !m.to.isWindows() {
		state.Mode &^= 0o022
	}
}

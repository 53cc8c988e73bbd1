package sandbox

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
)

var (
	//go:embed seatbelt.sb
	seatbeltBase string
	//go:embed seatbelt_network.sb
	seatbeltNetwork string
)

// seatbeltArguments returns sandbox-exec's options. Later rules win there, as in
// ours. Paths go in as parameters, so that no file name can be read as policy.
func (v View) seatbeltArguments() []string {
	var profile strings.Builder
	var arguments []string
	add := func(format, path string) {
		name := fmt.Sprint("PATH", len(arguments))
		arguments = append(arguments, "-D"+name+"="+path)
		fmt.Fprintf(&profile, format+"\n", `(param "`+name+`")`)
	}
	profile.WriteString(seatbeltBase)
	if v.policy.Network {
		profile.WriteString(seatbeltNetwork)
	}
	for _, rule := range v.rules {
		switch rule.access {
		case writable:
			add("(allow file-read* file-write* (subpath %s))", rule.path)
		case readOnly:
			add("(allow file-read* (subpath %s))", rule.path)
		case hidden:
			add("(deny file-read* file-write* (subpath %s))", rule.path)
		}
	}
	for _, rule := range v.rules {
		if rule.access == writable { // neither a grant nor a pin may be renamed or replaced
			add("(deny file-write-unlink (literal %s))", rule.path)
		}
	}
	// Reaching the chat's own folder means passing through the hidden ones above it.
	for folder := filepath.Dir(v.policy.Session); v.rules.hides(folder); folder = filepath.Dir(folder) {
		add("(allow file-read-metadata (literal %s))", folder)
	}
	return append(arguments, "-p", profile.String(), "--")
}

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

const (
	seatbeltReadAll = "(allow file-read*)\n"
	// Programs look at each folder on the way to a file, and the loader opens the root.
	seatbeltReadLittle = `(allow file-read-metadata)
(allow file-read* (literal "/") (subpath "/dev/fd") (literal "/dev/null") (literal "/dev/zero")
  (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/dtracehelper"))
`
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
	if v.policy.ConfineReads {
		profile.WriteString(seatbeltReadLittle)
	} else {
		profile.WriteString(seatbeltReadAll)
	}
	if v.policy.Network {
		profile.WriteString(seatbeltNetwork)
	}
	fixed := v.pins()
	for _, rule := range v.rules {
		switch {
		case rule.access == writable && rule.info != nil:
			add("(allow file-read* file-write* (subpath %s))", rule.path)
			fixed = append(fixed, rule.path)
		case rule.guard:
			add("(deny file-write* (subpath %s))", rule.path)
		case rule.access == readOnly:
			add("(allow file-read* (subpath %s))", rule.path)
		case !rule.access.canRead():
			add("(deny file-read* file-write* (subpath %s))", rule.path)
		}
	}
	for _, path := range fixed { // neither a grant nor a pin may be renamed or replaced
		add("(deny file-write-unlink (literal %s))", path)
	}
	// Reaching the chat's own folder means passing through the hidden ones above it.
	for folder := filepath.Dir(v.policy.Session); v.rules.hides(folder); folder = filepath.Dir(folder) {
		add("(allow file-read-metadata (literal %s))", folder)
	}
	return append(arguments, "-p", profile.String(), "--")
}

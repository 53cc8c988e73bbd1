package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var bubblewrapBase = []string{"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"}

var bubblewrapRoot = []string{"--ro-bind", "/", "/"}

// bubblewrapSystem follows any rule for / itself, which would cover it.
var bubblewrapSystem = []string{"--dev", "/dev", "--proc", "/proc"}

func (v View) bubblewrapArguments() []string {
	arguments := slices.Clone(bubblewrapBase)
	if v.policy.Network {
		arguments = append(arguments, "--share-net")
	}
	var seals []string
	if v.policy.ConfineReads {
		arguments, seals = append(arguments, v.linkArguments()...), []string{"--remount-ro", "/"}
	} else {
		arguments = append(arguments, bubblewrapRoot...)
	}
	// A mount point cannot be renamed or removed, even once another mount covers it.
	// These are all covered by their grants, so files move in and out of them freely.
	for _, pin := range v.pins() {
		arguments = append(arguments, "--ro-bind", pin, pin)
	}
	for _, rule := range v.rules {
		switch {
		case rule.info == nil:
		case rule.access == writable:
			arguments = append(arguments, "--bind", rule.source, rule.path)
		case rule.access == readOnly:
			arguments = append(arguments, "--ro-bind", rule.source, rule.path)
		case rule.info.IsDir():
			// Sealed last, after the folders that show through it have their mount points.
			arguments, seals = append(arguments, "--tmpfs", rule.path), append(seals, "--remount-ro", rule.path)
		default:
			arguments = append(arguments, "--ro-bind", os.DevNull, rule.path)
		}
	}
	return slices.Concat(arguments, seals, bubblewrapSystem, []string{"--chdir", v.policy.Workspace})
}

// linkArguments remakes, in an empty root, the links that lead to readable places.
func (v View) linkArguments() []string {
	var arguments, made []string
	for _, link := range v.links {
		if v.rules.match(link.path).path == "" && !withinAny(link.path, made) && resolveExisting(filepath.Dir(link.path)) == filepath.Dir(link.path) {
			arguments, made = append(arguments, "--symlink", link.target, link.path), append(made, link.path)
		}
	}
	return arguments
}

// prepareMountPoints removes links that an earlier command left in the private
// /tmp on the way to a mount point. bubblewrap would follow them out of it.
func (v View) prepareMountPoints() error {
	tmp, err := os.OpenRoot(v.policy.tmp())
	if err != nil {
		return err
	}
	defer tmp.Close()
	for _, rule := range v.rules {
		relative, inTmp := strings.CutPrefix(rule.path, "/tmp/")
		if !inTmp || rule.info == nil {
			continue
		}
		walked := ""
		for name := range strings.SplitSeq(relative, "/") {
			walked = filepath.Join(walked, name)
			if info, err := tmp.Lstat(walked); err == nil && info.Mode()&os.ModeSymlink != 0 {
				if err := tmp.Remove(walked); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// bubblewrapCommand hands bubblewrap the socket filter through a pipe.
func bubblewrapCommand(program string, arguments, argv []string) (*exec.Cmd, error) {
	filter, err := encodedSocketFilter(runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(filter) // a few hundred bytes, so it does not block
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	cmd := exec.Command(program, slices.Concat(arguments, []string{"--seccomp", "3", "--"}, argv)...)
	cmd.ExtraFiles = []*os.File{reader}
	return cmd, nil
}

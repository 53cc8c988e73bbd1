package sandbox

import (
	"errors"
	"fmt"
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

func (v View) bubblewrapCommand(argv []string) (*exec.Cmd, error) {
	if err := v.prepareMountPoints(); err != nil {
		return nil, err
	}
	if junctions := v.junctions(); len(junctions) > 0 && v.canJoin() {
		return bubblewrapCommand(v.program, v.bubblewrapArguments(junctions), new(v.insideBubblewrap()), argv)
	}
	return bubblewrapCommand(v.program, v.bubblewrapArguments(nil), nil, argv)
}

func (v View) bubblewrapArguments(junctions []junction) []string {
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
		if v.policy.ConfineReads { // the mount point must be the real folder, not one made in the empty root
			arguments = append(arguments, "--ro-bind", filepath.Dir(pin), filepath.Dir(pin))
		}
		arguments = append(arguments, "--ro-bind", pin, pin)
	}
	for _, rule := range v.mounts(junctions) {
		switch {
		case rule.info == nil: // a junction's bystander, which may have gone since
			arguments = append(arguments, "--ro-bind-try", rule.source, rule.path)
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
	return slices.Concat(arguments, bubblewrapSystem, seals, []string{"--chdir", v.policy.Workspace})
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

// bubblewrapCommand hands bubblewrap the seccomp filter through a pipe. A
// restriction to apply inside comes with our own program, which may not be visible there.
func bubblewrapCommand(program string, arguments []string, inside *restriction, argv []string) (*exec.Cmd, error) {
	filter, err := encodedFilter(runtime.GOARCH, filterOptions{network: true})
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
	files := []*os.File{reader}
	if inside != nil {
		self, err := os.Open("/proc/self/exe")
		if err != nil {
			return nil, errors.Join(err, reader.Close())
		}
		files, argv = append(files, self), append([]string{fmt.Sprint("/proc/self/fd/", launcherDescriptor)}, inside.arguments(argv)...)
	}
	cmd := exec.Command(program, slices.Concat(arguments, []string{"--seccomp", "3", "--"}, argv)...)
	cmd.ExtraFiles = files
	return cmd, nil
}

// Package sandbox bounds what tools can reach. One list of rules drives
// every kind of sandbox and the file tools, so that they cannot disagree.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"osagent/internal/datadir"
)

// Policy says what one chat may reach. Paths are absolute.
type Policy struct {
	// Off runs commands unconfined. The file tools still follow the rules.
	Off     bool
	Network bool
	// Workspace must hold no symbolic link, so that one put in its place is noticed.
	Workspace string
	// Session is the chat's own folder, which it can read. Its tmp is the chat's /tmp.
	Session string
	// Writable names folders, or single files, that may be changed.
	Writable []string
	// Approved names what the user allowed for one call. It is writable even if it
	// is protected and, for the file tools, even if it does not exist. A hidden
	// path stays hidden, and protected files inside an ordinary folder stay protected.
	Approved []string
	// ConfineReads allows reading only what may be written, Readable, the chat's
	// own folder, skills and memory, and what programs need in order to run.
	ConfineReads bool
	// NoMemory hides the memory folder.
	NoMemory bool
	// Readable names real paths that ConfineReads or the private /tmp would otherwise cover.
	Readable []string
	Home     string
	Data     datadir.Dir
	// forced lets tests choose the kind of sandbox.
	forced *Support
}

// Kind is a way of confining commands.
type Kind string

// The kinds of confinement.
const (
	None            Kind = "none"
	Bubblewrap      Kind = "bubblewrap"
	Seatbelt        Kind = "seatbelt"
	Landlock        Kind = "landlock"
	RestrictedToken Kind = "restricted-token"
)

// Support is what this machine offers.
type Support struct {
	Kind Kind
	// Problem says, for None, why there is no sandbox and how to get one.
	Problem string
	// Limits says, in one sentence, what this kind cannot confine. It is empty for
	// bubblewrap and Seatbelt.
	Limits  string
	program string
	joins   *joinTrial
}

// BlocksNetwork reports whether commands are kept off the network unless the policy allows it.
func (s Support) BlocksNetwork() bool {
	return s.Kind == Bubblewrap || s.Kind == Landlock || s.Kind == Seatbelt
}

var probed = sync.OnceValue(probe)

// Probe finds out which sandbox works here, by trying it once.
func Probe(off bool) Support {
	if off {
		return Support{Kind: None, Problem: "the sandbox is turned off"}
	}
	return probed()
}

// View is a Policy applied to the file system as it is now.
type View struct {
	Support
	policy Policy
	rules  rules
	// grants and approved are real paths that are not hidden.
	grants, approved []string
	// linkedPlaces are where protected links in the home folder lead.
	linkedPlaces []string
	links        []link
	// folder is where relative names start.
	folder string
}

// Check reports whether the workspace can be worked in.
func (p Policy) Check() error {
	info, err := os.Stat(p.Workspace)
	if err != nil || !info.IsDir() {
		return fmt.Errorf("the chat's folder %s is gone; bring it back or start a new chat", p.Workspace)
	}
	if now := RealPath(p.Workspace); now != p.Workspace {
		return fmt.Errorf("the chat's folder %s now leads to %s; start a new chat there", p.Workspace, now)
	}
	if hidden := p.hiddenRules(); !Within(p.Workspace, p.Session) && hidden.hides(p.Workspace) {
		return fmt.Errorf("%s holds credentials or OSagent's own data, so it is hidden from the model; work in another folder", p.Workspace)
	}
	return nil
}

// View applies the policy. Take a new one for each call, since files come and go.
func (p Policy) View() (View, error) {
	if err := os.MkdirAll(p.tmp(), 0o700); err != nil {
		return View{}, err
	}
	view := p.apply(p.support())
	if view.reserveKeyFolders() {
		view = p.apply(view.Support)
	}
	return view, nil
}

// Grants returns the real paths that commands may write to, without the chat's
// temporary folder. None is inside another.
func (v View) Grants() []string { return slices.Clone(v.grants) }

// Hidden returns the real paths that are hidden, whether or not they exist. The
// data folder is one, though a scratch workspace inside it is a grant.
func (p Policy) Hidden() []string {
	var paths []string
	for _, rule := range p.hiddenRules() {
		paths = append(paths, rule.path)
	}
	return paths
}

// IsTemp reports whether a path, as the model sees it, is in the chat's temporary folder.
func (v View) IsTemp(path string) bool { return v.rules.match(path).source == v.policy.tmp() }

// In returns the view with relative names starting in folder.
func (v View) In(folder string) View {
	v.folder = folder
	return v
}

// Workspace is where commands start.
func (v View) Workspace() string { return v.policy.Workspace }

func (p Policy) support() Support {
	if p.forced != nil && !p.Off {
		return *p.forced
	}
	return Probe(p.Off)
}

func (p Policy) tmp() string { return filepath.Join(p.Session, "tmp") }

// Same reports whether a sandbox started for v still enforces other. It does not
// once a credential store or a repository has appeared, or a masked or protected
// file has been replaced.
func (v View) Same(other View) bool {
	return reflect.DeepEqual(v.policy, other.policy) && slices.EqualFunc(v.rules, other.rules, rule.same)
}

// Command returns argv confined, starting in the workspace. Close its ExtraFiles
// once it has started.
func (v View) Command(argv ...string) (*exec.Cmd, error) {
	if err := v.policy.Check(); err != nil {
		return nil, err
	}
	var cmd *exec.Cmd
	var err error
	switch v.Kind {
	case Bubblewrap:
		cmd, err = v.bubblewrapCommand(argv)
	case Landlock:
		cmd = v.landlockCommand(argv)
	case Seatbelt:
		cmd = exec.Command(v.program, append(v.seatbeltArguments(), argv...)...)
	case RestrictedToken:
		cmd, err = v.tokenCommand(argv)
	case None:
		cmd = exec.Command(argv[0], argv[1:]...)
	}
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Env = v.policy.Workspace, v.environment(os.Environ())
	return cmd, nil
}

// TooBroad reports whether a folder is the home folder, one above it, or a disk's root.
func TooBroad(folder, home string) bool {
	return Within(home, folder) || filepath.Dir(folder) == folder
}

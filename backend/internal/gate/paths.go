package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"osagent/backend/internal/config"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// assessPaths asks for the folders that a call lacks. It refuses what the sandbox always
// would, so that the audit record shows it and nobody is asked about a call that cannot work.
func (p *passage) assessPaths() error {
	asked := slices.DeleteFunc(slices.Clone(p.effects.Needs), func(need string) bool { return need == "" || wantsNetwork(need) || wantsHost(need) })
	targets := p.reach.Targets()
	if len(p.effects.Reads)+len(p.effects.Writes)+len(asked)+len(targets) == 0 {
		return nil
	}
	view, err := p.view(p.lasting)
	if err != nil {
		return err
	}
	for _, name := range p.effects.Reads {
		path, err := view.Resolve(name)
		if errors.Is(err, sandbox.ErrUnreadable) && !sandbox.TooBroad(path, p.lasting.Home) {
			p.loan.readable = append(p.loan.readable, path)
			p.need(protocol.Permission{Kind: protocol.ReadFolder, Subject: path}, "This would read "+path+", and this chat is set to read only its own folders.")
		} else if err != nil {
			return err
		}
	}
	for _, name := range p.effects.Writes {
		if err := p.assessWrite(view, name); err != nil {
			return err
		}
	}
	for _, name := range asked {
		if err := p.assessAsked(view, name); err != nil {
			return err
		}
	}
	for _, name := range targets {
		p.assessTarget(view, name)
	}
	return nil
}

func (p *passage) view(policy sandbox.Policy) (sandbox.View, error) {
	view, err := policy.View()
	if filepath.IsAbs(p.place.Folder) {
		view = view.In(p.place.Folder)
	}
	return view, err
}

// lacks reports whether an error is a refusal that a folder's approval would lift.
func lacks(err error) bool {
	return errors.Is(err, sandbox.ErrOutside) || errors.Is(err, sandbox.ErrUnreadable)
}

func (p *passage) assessWrite(view sandbox.View, name string) error {
	check := view.CheckWrite
	if info, err := os.Lstat(name); err == nil && info.Mode()&os.ModeSymlink != 0 { // it is the link that changes
		check = func(name string) (string, error) {
			path, err := view.CheckWrite(filepath.Join(filepath.Dir(name), "…"))
			if path = filepath.Join(filepath.Dir(path), filepath.Base(name)); view.Protected(path) {
				err = sandbox.ErrProtected
			}
			return path, err
		}
	}
	path, err := check(name)
	switch {
	case errors.Is(err, sandbox.ErrProtected) || lacks(err) && view.Protected(path):
		p.needProtected(path)
	case !lacks(err):
		return err
	case sandbox.Within(path, string(p.lasting.Data)):
		return fmt.Errorf("%s is OSagent's own, and cannot be changed", name)
	case sandbox.TooBroad(path, p.lasting.Home):
		return fmt.Errorf("%s is too broad to be changed; name a folder inside it", name)
	case sandbox.TooBroad(folderAbove(path), p.lasting.Home):
		p.loan.approved = append(p.loan.approved, path)
		p.need(protocol.Permission{Kind: protocol.WriteOnce, Subject: path}, "This would change "+path+", outside this chat’s folders. It can be undone.")
	default:
		p.needFolder(folderAbove(path))
	}
	return nil
}

// assessAsked takes a path that a command lists in needs.
func (p *passage) assessAsked(view sandbox.View, name string) error {
	path, err := view.CheckWrite(name)
	if !lacks(err) || view.Protected(path) || sandbox.Within(path, string(p.lasting.Data)) || sandbox.TooBroad(path, p.lasting.Home) {
		return p.assessWrite(view, name)
	}
	if _, err := os.Stat(path); err == nil {
		p.needFolder(path)
	} else if above := folderAbove(path); !sandbox.TooBroad(above, p.lasting.Home) {
		p.needFolder(above)
	} else if filepath.Ext(path[len(above)+1:]) != "" && filepath.Dir(path) == above {
		return fmt.Errorf("%s is too broad for a command to write to; use write_file for %s", above, name)
	} else {
		p.create = append(p.create, path)
		p.needFolder(path)
	}
	return nil
}

// assessTarget asks up front when a command plainly works in Downloads or the like, which
// saves a failed step. Anywhere else, and beside the workspace, the path may be a slip,
// so it is left for the sandbox to refuse.
func (p *passage) assessTarget(view sandbox.View, name string) {
	path, err := view.CheckWrite(name)
	if p.Policy == config.PolicyAll || !lacks(err) {
		return
	}
	for _, folder := range p.UserFolders {
		if path != folder && sandbox.Within(path, folder) && !sandbox.Within(p.lasting.Workspace, folder) {
			p.needFolder(folderAbove(path))
		}
	}
}

func (p *passage) needFolder(path string) {
	if !slices.Contains(p.loan.writable, path) {
		p.loan.writable = append(p.loan.writable, path)
		p.need(protocol.Permission{Kind: protocol.WriteFolder, Subject: path}, "This needs to change "+path+", outside this chat’s folders. Changes there can be undone.")
	}
}

func (p *passage) needProtected(path string) {
	p.loan.approved = append(p.loan.approved, path)
	p.need(protocol.Permission{Kind: protocol.WriteOnce, Subject: path}, "This would change "+path+", which can run code later, outside the sandbox.")
}

// folderAbove returns the nearest folder above path that exists.
func folderAbove(path string) string {
	for path = filepath.Dir(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}

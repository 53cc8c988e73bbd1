package usertools

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"osagent/backend/internal/config"
	"osagent/backend/internal/grants"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Book is a data folder's tools, and which of them the user trusts.
type Book struct {
	Dir      datadir.Dir
	Settings func() (config.Config, error)
	Grants   grants.Book
	// Reserved returns the names of the built-in tools.
	Reserved func() []string
	Changed  func()
}

// In returns the user's own, in a data folder.
func (b Book) In(settings config.UserTools) Folder {
	return Folder{
		Path: filepath.Join(string(b.Dir), FolderName), Scratch: b.Dir.Runtime(""), Cache: filepath.Join(b.Dir.Cache(), "tools"),
		Reserved: b.Reserved, Trusted: settings.Trusted, TimeoutSeconds: settings.TimeoutSeconds,
	}
}

// List loads those in .tools, and describes them.
func (b Book) List(ctx context.Context) ([]protocol.UserTool, error) {
	settings, err := b.Settings()
	if err != nil {
		return nil, err
	}
	return b.In(settings.UserTools).List(ctx), ctx.Err()
}

// Add starts or installs one.
func (b Book) Add(ctx context.Context, request protocol.NewUserTool) (protocol.UserTool, error) {
	return b.change(false, func(folder Folder) (protocol.UserTool, error) { return folder.Add(ctx, request) })
}

// Remove returns it with the Path from which it can be installed again.
func (b Book) Remove(ctx context.Context, name string) (protocol.UserTool, error) {
	return b.change(false, func(folder Folder) (protocol.UserTool, error) { return folder.Remove(ctx, name) })
}

// Trust lets one run without a question, or makes it ask again.
func (b Book) Trust(ctx context.Context, name string, trusted bool) (protocol.UserTool, error) {
	return b.change(trusted, func(folder Folder) (protocol.UserTool, error) {
		found, err := folder.Find(ctx, name)
		if err == nil && found.Problem != "" {
			err = errors.New(found.File + " cannot be used: " + found.Problem)
		}
		return found, err
	})
}

// change also sets what the tool's name is allowed, so that none inherits that from an earlier one.
func (b Book) change(trusted bool, change func(Folder) (protocol.UserTool, error)) (tool protocol.UserTool, err error) {
	settings, err := b.Settings()
	if err == nil {
		tool, err = change(b.In(settings.UserTools))
	}
	if err != nil {
		return tool, err
	}
	if tool.Trusted != trusted {
		names := slices.DeleteFunc(append([]string{}, settings.UserTools.Trusted...), func(name string) bool { return name == tool.Name })
		if tool.Trusted = trusted; trusted {
			names = append(names, tool.Name)
		}
		list, _ := json.Marshal(names) // text always encodes
		err = config.Save(b.Dir, config.Change{Key: "userTools.trusted", Value: list})
	}
	if !trusted {
		err = errors.Join(err, b.Grants.RevokeEverywhere(grants.Use(tool.Name)))
	}
	if err == nil {
		b.Changed()
	}
	return tool, err
}

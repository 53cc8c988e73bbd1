package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/usertools"
	"osagent/backend/protocol"
)

// ErrNoUserTool means that there is none of that name.
var ErrNoUserTool = usertools.ErrNoTool

func (e *Engine) userTools(settings config.Config) usertools.Folder {
	return usertools.In(e.dir, settings.UserTools)
}

// UserTools loads those in .tools, and describes them.
func (e *Engine) UserTools(ctx context.Context) ([]protocol.UserTool, error) {
	settings, err := e.settings()
	if err != nil {
		return nil, err
	}
	return e.userTools(settings).List(ctx), ctx.Err()
}

// AddUserTool starts or installs one.
func (e *Engine) AddUserTool(ctx context.Context, request protocol.NewUserTool) (protocol.UserTool, error) {
	return e.changeUserTool(false, func(folder usertools.Folder) (protocol.UserTool, error) { return folder.Add(ctx, request) })
}

// RemoveUserTool returns it with the Path from which it can be installed again.
func (e *Engine) RemoveUserTool(ctx context.Context, name string) (protocol.UserTool, error) {
	return e.changeUserTool(false, func(folder usertools.Folder) (protocol.UserTool, error) { return folder.Remove(ctx, name) })
}

// TrustUserTool lets one run without a question, or makes it ask again.
func (e *Engine) TrustUserTool(ctx context.Context, name string, trusted bool) (protocol.UserTool, error) {
	return e.changeUserTool(trusted, func(folder usertools.Folder) (protocol.UserTool, error) {
		found, err := folder.Find(ctx, name)
		if err == nil && found.Problem != "" {
			err = errors.New(found.File + " cannot be used: " + found.Problem)
		}
		return found, err
	})
}

// changeUserTool also sets what the tool's name is allowed, so that none inherits that from an earlier one.
func (e *Engine) changeUserTool(trusted bool, change func(usertools.Folder) (protocol.UserTool, error)) (tool protocol.UserTool, err error) {
	settings, err := e.settings()
	if err == nil {
		tool, err = change(e.userTools(settings))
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
		err = config.Save(e.dir, config.Change{Key: "userTools.trusted", Value: list})
	}
	if !trusted {
		err = errors.Join(err, e.grants.RevokeEverywhere(gate.Use(tool.Name)))
	}
	return tool, e.announce(protocol.SettingsChanged, err)
}

// Package provider turns the model settings into a client: for the managed
// llama-server, or for an endpoint.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/model"
	"osagent/internal/datadir"
)

// managedContext is asked of llama-server unless the user has set a size. A
// context's memory is taken up front, and 65,536 tokens would not fit in 8 GB.
const managedContext = 16384

// Model is a model that is ready to be connected to.
type Model struct {
	// Name is for people.
	Name string
	// RemoteHost is "" if the model runs on this machine.
	RemoteHost string

	chat    model.ChatConfig
	ceiling int
	// spec is nil for an endpoint.
	spec *llama.Spec
}

// Resolve checks that the configured model could be used. It starts nothing.
func Resolve(dir datadir.Dir, settings config.Config) (Model, error) {
	chosen := Model{ceiling: settings.Agent.ContextCeiling()}
	if !settings.Model.Managed() {
		chosen.Name, chosen.RemoteHost = settings.Model.Name, remoteHost(settings.Model.URL)
		chosen.chat = model.ChatConfig{
			URL: settings.Model.URL, Model: settings.Model.Name, APIKey: settings.Model.APIKey,
			NoThinking: !settings.Agent.Thinking && chosen.RemoteHost == "", // hosted providers refuse the field
		}
		return chosen, nil
	}
	name := settings.Model.Name
	if name == config.DefaultModelName {
		name = ""
	}
	path, err := llama.FindModel(dir, name)
	if err != nil {
		return Model{}, err
	}
	program, err := llama.FindServer(dir)
	if err != nil {
		return Model{}, err
	}
	chosen.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	chosen.chat = model.ChatConfig{URL: config.DefaultModelURL, Model: chosen.Name, NoThinking: !settings.Agent.Thinking}
	chosen.spec = &llama.Spec{Program: program, Model: path, ContextSize: chosen.ceiling}
	if settings.Agent.ContextWindowSize == nil {
		chosen.spec.ContextSize = managedContext
	}
	return chosen, nil
}

// Connect returns a client and the context window to keep within. If it has to
// wait, it tells onWait what for, and then "".
func (m Model) Connect(ctx context.Context, keeper *llama.Client, onWait func(string)) (model.Client, int, error) {
	if m.spec == nil {
		return model.NewChat(m.chat), m.ceiling, nil
	}
	announced := make(chan struct{})
	slow := time.AfterFunc(150*time.Millisecond, func() {
		onWait("Loading " + m.Name)
		close(announced)
	})
	size, err := keeper.Load(ctx, *m.spec)
	if !slow.Stop() {
		<-announced
		onWait("")
	}
	m.chat.Transport = keeper.Transport(*m.spec, false)
	return model.NewChat(m.chat), min(cmp.Or(size, m.ceiling), m.ceiling), err
}

func remoteHost(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if host := parsed.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return host
	}
	return ""
}

// Explain words a failed model call for the user, with the way out.
func Explain(err error) string {
	for _, known := range []struct {
		kind   error
		advice string
	}{
		{model.ErrUnreachable, "Check that the server is running, and its address."},
		{model.ErrUnauthorized, "Set the right one as model.apiKey or OSAGENT_API_KEY."},
		{model.ErrContextOverflow, "Start a new chat, send less, or give the model a larger context."},
		{model.ErrStreamCut, "Finished steps are saved; send a message to go on."},
		{agent.ErrEmptyReply, "Try again, or put the request another way."},
		{agent.ErrTruncated, "Ask it to go on, or for less at a time."},
	} {
		if errors.Is(err, known.kind) {
			return fmt.Sprintf("%s. %s", strings.TrimRight(err.Error(), "."), known.advice)
		}
	}
	return err.Error()
}

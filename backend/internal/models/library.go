// Package models manages the GGUF models in the data folder: what suits this
// computer, downloading it with llama.cpp, and removing it.
//
// A download's whole state is on disk, so every process sees the same progress,
// and any of them can pause or resume it.
package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"osagent/backend/internal/catalogue"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gguf"
	"osagent/backend/internal/hardware"
	"osagent/backend/internal/hub"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/news"
	"osagent/backend/internal/provider"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/llamarelease"
)

// Library is safe for concurrent use, also beside other processes' libraries.
type Library struct {
	dir      datadir.Dir
	settings func() (config.Config, error)
	choose   func(context.Context, protocol.ModelChoice) error
	freeDisk func(folder string) (int64, error)

	mutex sync.Mutex
	// background counts this process's workers for each download.
	background map[string]int
	workers    sync.WaitGroup
	ctx        context.Context
	quit       context.CancelFunc
}

// Open returns a library. It reads nothing yet.
func Open(dir datadir.Dir, settings func() (config.Config, error), choose func(context.Context, protocol.ModelChoice) error) *Library {
	l := &Library{dir: dir, settings: settings, choose: choose, freeDisk: hardware.FreeDisk, background: map[string]int{}}
	l.ctx, l.quit = context.WithCancel(context.Background())
	return l
}

// announce tells every process, this one too, that the installed models have changed.
func (l *Library) announce() { news.Ring(l.dir, "library", protocol.StatusChanged) }

// Close pauses the downloads that run in the background.
func (l *Library) Close() {
	l.mutex.Lock()
	l.quit()
	l.mutex.Unlock()
	l.workers.Wait()
}

// Overview describes this computer and its choices. It sends nothing.
func (l *Library) Overview(ctx context.Context) (protocol.Models, error) {
	settings, err := l.settings()
	if err != nil {
		return protocol.Models{}, err
	}
	server, _ := llama.FindServer(l.dir)
	machine := hardware.Detect(ctx, server)
	free, _ := l.freeDisk(l.dir.Models())
	overview := protocol.Models{
		Server: server, Hub: hub.FromEnvironment().Host(), Downloads: l.Downloads(),
		Machine: protocol.Machine{
			CPU: machine.CPU, Cores: machine.Cores, MemoryBytes: machine.Memory, FreeDiskBytes: free,
			GPU: machine.GPU.Name, GPUBytes: machine.GPU.Memory,
		},
	}
	overview.ServerRelease, _ = releaseFor(machine)
	installed, inUse := llama.ModelFiles(l.dir), l.inUse(settings)
	for _, name := range installed {
		spec := provider.SpecFor(l.dir, l.path(name), settings)
		plan, err := llama.PlanFor(spec, machine)
		model := protocol.LocalModel{
			Name: name, Title: gguf.Title(name), Bytes: gguf.Size(spec.Model), InUse: spec.Model == inUse,
			MemoryBytes: plan.Memory, Fits: plan.Fits, TokensPerSecond: plan.Speed, ContextSize: plan.ContextSize,
		}
		if err != nil {
			model.Problem = err.Error()
		}
		overview.Installed = append(overview.Installed, model)
	}
	overview.Catalogue = offers(machine, installed)
	return overview, nil
}

func offers(machine hardware.Machine, installed []string) (list []protocol.LocalModel) {
	recommended := catalogue.Recommend(machine)
	for _, entry := range catalogue.Entries() {
		offer := protocol.LocalModel{
			Name: entry.ID, Title: entry.Title, Bytes: entry.Bytes, Recommended: entry == recommended,
			MemoryBytes: entry.Memory(), Fits: entry.Memory() <= machine.Budget(), TokensPerSecond: machine.Speed(entry.Bytes, 1),
		}
		switch {
		case slices.ContainsFunc(installed, func(name string) bool { return path.Base(name) == entry.File }):
		case offer.Recommended:
			list = slices.Insert(list, 0, offer)
		default:
			list = append(list, offer)
		}
	}
	return list
}

func releaseFor(machine hardware.Machine) (string, error) {
	return llamarelease.URL(runtime.GOOS, runtime.GOARCH, machine.GPU.Name != "")
}

func (l *Library) path(name string) string {
	return filepath.Join(l.dir.Models(), filepath.FromSlash(name))
}

// inUse returns the path of the chosen model, or "" for a server.
func (l *Library) inUse(settings config.Config) string {
	if !settings.Model.Managed() {
		return ""
	}
	path, _ := provider.ModelFile(l.dir, settings)
	return path
}

// keepChoice names in the settings a model that is in use only for being the
// newest, so that a newer one does not take its place unasked.
func (l *Library) keepChoice() error {
	saved, err := config.Load(l.dir)
	if files := llama.ModelFiles(l.dir); err == nil && saved.Model.Managed() && saved.Model.Name == config.DefaultModelName && len(files) > 0 {
		return config.Save(l.dir, config.Set("model.name", files[0]))
	}
	return err
}

// Remove deletes an installed model with all its parts, and its vision projector
// unless another model needs that. Of a link it deletes only the link.
func (l *Library) Remove(name string) error {
	name, err := llama.InstalledName(l.dir, name)
	if err != nil {
		return err
	}
	saved, err := config.Load(l.dir)
	if err != nil {
		return err
	}
	defer l.announce()
	model := l.path(name)
	wasChosen, projector := l.inUse(saved) == model, llama.FindProjector(l.dir, model)
	files := gguf.Parts(model)
	if projector != "" && !slices.ContainsFunc(llama.ModelFiles(l.dir), func(other string) bool { return other != name && path.Dir(other) == path.Dir(name) }) {
		files = append(files, projector)
	}
	for _, file := range files {
		if err := os.Remove(file); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%w; if the model is loaded, quit OSagent and try again", err)
		}
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		_ = os.Remove(l.path(folder)) // if it is empty
	}
	if wasChosen && saved.Model.Name != config.DefaultModelName {
		return config.Save(l.dir, config.Set("model.name", config.DefaultModelName))
	}
	return nil
}

package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"time"

	"osagent/backend/internal/catalogue"
	"osagent/backend/internal/gguf"
	"osagent/backend/internal/hardware"
	"osagent/backend/internal/hub"
	"osagent/backend/internal/llama"
	"osagent/backend/protocol"
	"osagent/internal/fetch"
	"osagent/internal/llamarelease"
)

// order is what the user agreed to download. It is saved, so its JSON is a stored format.
type order struct {
	Title  string `json:"title"`
	Source string `json:"source,omitempty"`
	// Release is the address of llama.cpp, if that is to be installed.
	Release      string     `json:"release,omitempty"`
	ReleaseBytes int64      `json:"releaseBytes,omitempty"`
	Model        *hub.Model `json:"model,omitempty"`
	Use          bool       `json:"use,omitempty"`
}

// id is the same for every request for one model, so that they share what has arrived.
func (o order) id() string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(o.name()))) }

// name is the model's name in the data folder, or "" for llama.cpp alone.
func (o order) name() string {
	if o.Model == nil {
		return ""
	}
	return o.Model.Repository + "/" + o.Model.Parts[0].Path
}

// nameOf puts a file beside the model's first part.
func (o order) nameOf(file hub.File) string {
	return path.Join(path.Dir(o.name()), path.Base(file.Path))
}

// files ends with the first part, whose arrival makes the model visible.
func (o order) files() []hub.File {
	if o.Model == nil {
		return nil
	}
	files := slices.Clone(o.Model.Parts)
	if o.Model.Projector != nil {
		files = append(files, *o.Model.Projector)
	}
	slices.Reverse(files)
	return files
}

// Prepare looks up what a request needs and checks that the disk has room. It
// returns a download for Run or Resume, which keeps all that arrived earlier.
func (l *Library) Prepare(ctx context.Context, request protocol.DownloadRequest) (protocol.Download, error) {
	o := order{Title: "llama.cpp " + llamarelease.Tag, Source: request.Source, Use: request.Use && request.Source != ""}
	server, missing := llama.FindServer(l.dir)
	var err error
	switch {
	case request.Source == "" && !request.InstallServer:
		err = errors.New("name a model to download, such as qwen3.5-4b or owner/repo:Q4_K_M")
	case request.Source == "" && missing == nil:
		err = fmt.Errorf("llama.cpp is already installed, as %s", server)
	case o.Use && !request.InstallServer:
		err = missing
	}
	if err == nil && request.Source != "" {
		err = o.addModel(ctx, request)
	}
	if err == nil && request.InstallServer && missing != nil {
		err = o.addRelease(ctx)
	}
	if err != nil {
		return protocol.Download{}, err
	}
	d := l.download(o)
	if err := d.checkDisk(); err != nil {
		return protocol.Download{}, err
	}
	if err := d.save(); err != nil {
		return protocol.Download{}, fmt.Errorf("cannot write in %s: %w", l.dir.Models(), err)
	}
	return d.describe(), nil
}

func (o *order) addModel(ctx context.Context, request protocol.DownloadRequest) error {
	source := hub.FromEnvironment()
	entry, listed := catalogue.Find(request.Source)
	reference := hub.Reference{Repository: entry.Repository, Revision: entry.Revision, Path: entry.File}
	if !listed {
		var err error
		if reference, err = source.Parse(request.Source); err != nil {
			return err
		}
	}
	model, err := source.Resolve(ctx, reference)
	if err != nil {
		return err
	}
	if entry.SHA256 != "" && model.Parts[0].SHA256 != entry.SHA256 {
		return fmt.Errorf("%s offers another %s than the catalogue's; to take it all the same, download %s/%[2]s", source.Host(), entry.File, entry.Repository)
	}
	if request.NoVision {
		model.Projector = nil
	}
	if o.Model, o.Title = &model, entry.Title; !listed {
		o.Title = gguf.Title(model.Parts[0].Path)
	}
	return nil
}

func (o *order) addRelease(ctx context.Context) (err error) {
	if o.Release, err = releaseFor(hardware.Detect(ctx, "")); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	response, err := fetch.Client{}.Do(ctx, http.MethodHead, o.Release)
	if err != nil {
		return fmt.Errorf("cannot get llama.cpp: %w. You can also install it yourself, with llama-server on PATH", err)
	}
	o.ReleaseBytes = max(response.ContentLength, 0)
	return response.Body.Close()
}

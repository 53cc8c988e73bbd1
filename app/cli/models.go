package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

func init() {
	register[modelsCommand](setupGroup, "models", "List, download, choose and remove models.")
	completers["models"] = withEngine(func(e *engine.Engine) []candidate { return candidates(e.Status().ModelFiles...) })
}

type modelsCommand struct {
	List          listModelsCommand    `cmd:"" default:"withargs" help:"List your models, and those that suit this computer."`
	Download      downloadCommand      `cmd:"" help:"Download a model, or go on with its download."`
	Use           useModelCommand      `cmd:"" help:"Choose the model that answers."`
	Remove        removeModelCommand   `cmd:"" help:"Delete a model, or an unfinished download."`
	InstallServer installServerCommand `cmd:"" help:"Install llama.cpp, which runs the models."`
}

type listModelsCommand struct {
	listing
}

func (c listModelsCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		overview, err := e.Models().Overview(in.ctx)
		if err != nil {
			return err
		} else if c.JSON {
			return stdio.JSON(overview)
		}
		stdio.Say(words.Machine(overview.Machine))
		stdio.Say("llama.cpp: " + cmp.Or(overview.Server, "not installed; `osagent models download` offers to install it"))
		if len(overview.Installed) == 0 {
			stdio.Say("", "No model is installed. `osagent models download` gets the recommended one.")
		}
		sayModels("INSTALLED", overview.Installed)
		sayModels("TO DOWNLOAD", overview.Catalogue)
		stdio.Say("", "Memory and speed are estimates.")
		for _, download := range overview.Downloads {
			stdio.Say("", fmt.Sprintf("%s (%s): %s. `osagent models download %s` goes on with it.", words.Arrived(download), download.State, cmp.Or(download.Error, "unfinished"), download.ID))
		}
		return nil
	})
}

func sayModels(heading string, models []protocol.LocalModel) {
	if len(models) == 0 {
		return
	}
	var table styled.Table
	table.Add(styled.Faint, heading, "SIZE", "MEMORY", "TOKENS/S", "FIT")
	for _, model := range models {
		notes := []string{"fits"}
		if !model.Fits {
			notes[0] = "too large"
		}
		if model.Problem != "" {
			notes[0] = model.Problem
		} else if model.ContextSize > 0 {
			notes = append(notes, fmt.Sprintf("context of %d", model.ContextSize))
		}
		if model.Recommended {
			notes = append(notes, "recommended")
		} else if model.InUse {
			notes = append(notes, "in use")
		}
		table.Add(styled.Plain, model.Name, prose.Size(model.Bytes), prose.Size(model.MemoryBytes), fmt.Sprintf("%.0f", max(model.TokensPerSecond, 1)), strings.Join(notes, ", "))
	}
	stdio.Say()
	show(table)
}

type useModelCommand struct {
	Name string `arg:"" complete:"models" help:"An installed model, or the path of a GGUF file."`
}

func absoluteIfFile(name string) string {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return words.Path(name)
	}
	return name
}

func (c useModelCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		if err := e.ChooseModel(in.ctx, protocol.ModelChoice{File: absoluteIfFile(c.Name)}); err != nil {
			return err
		}
		stdio.Say("Now using " + e.Status().Model + ".")
		return nil
	})
}

type removeModelCommand struct {
	Name string `arg:"" complete:"models" help:"An installed model, or an unfinished download."`
}

func (c removeModelCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) (err error) {
		if download, found := findDownload(e, c.Name); found {
			err = e.Models().Discard(in.ctx, download.ID)
		} else {
			err = e.Models().Remove(c.Name)
		}
		if err == nil {
			stdio.Say("Removed " + c.Name + ".")
		}
		return err
	})
}

package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

type modelsCommand struct {
	List          listModelsCommand    `cmd:"" default:"withargs" help:"List your models, and those that suit this computer."`
	Download      downloadCommand      `cmd:"" help:"Download a model, or go on with its download."`
	Use           useModelCommand      `cmd:"" help:"Choose the model that answers."`
	Remove        removeModelCommand   `cmd:"" help:"Delete a model, or an unfinished download."`
	InstallServer installServerCommand `cmd:"" help:"Install llama.cpp, which runs the models."`
}

type listModelsCommand struct {
	JSON bool `name:"json" help:"Print the list as JSON."`
}

func (c listModelsCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		overview, err := e.Models().Overview(in.ctx)
		if err != nil {
			return err
		} else if c.JSON {
			return json.NewEncoder(os.Stdout).Encode(overview)
		}
		machine := overview.Machine
		say(fmt.Sprintf("This computer: %s, %d cores, %s of memory, %s, %s of free disk",
			machine.CPU, machine.Cores, size(machine.MemoryBytes), cmp.Or(machine.GPU, "no GPU"), size(machine.FreeDiskBytes)))
		say("llama.cpp: " + cmp.Or(overview.Server, "not installed; `osagent models download` offers to install it"))
		if len(overview.Installed) == 0 {
			say("", "No model is installed. `osagent models download` gets the recommended one.")
		}
		sayModels("INSTALLED", overview.Installed)
		sayModels("TO DOWNLOAD", overview.Catalogue)
		say("", "Memory and speed are estimates.")
		for _, download := range overview.Downloads {
			say("", fmt.Sprintf("%s (%s): %s. `osagent models download %s` goes on with it.", progressLine(download), download.State, cmp.Or(download.Error, "unfinished"), download.ID))
		}
		return nil
	})
}

func sayModels(heading string, models []protocol.LocalModel) {
	if len(models) == 0 {
		return
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\tSIZE\tMEMORY\tTOKENS/S\tFIT\n", heading)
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
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%.0f\t%s\n", model.Name, size(model.Bytes), size(model.MemoryBytes), max(model.TokensPerSecond, 1), strings.Join(notes, ", "))
	}
	_ = table.Flush()
	say("", strings.TrimSuffix(text.String(), "\n"))
}

type useModelCommand struct {
	Name string `arg:"" help:"An installed model, or the path of a GGUF file."`
}

func (c useModelCommand) Run(in invocation) error {
	if info, err := os.Stat(c.Name); err == nil && !info.IsDir() {
		if c.Name, err = filepath.Abs(c.Name); err != nil {
			return err
		}
	}
	return in.withEngine(false, func(e *engine.Engine) error {
		if err := e.ChooseModel(in.ctx, protocol.ModelChoice{File: c.Name}); err != nil {
			return err
		}
		say("Now using " + e.Status().Model + ".")
		return nil
	})
}

type removeModelCommand struct {
	Name string `arg:"" help:"An installed model, or an unfinished download."`
}

func (c removeModelCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) (err error) {
		if download, found := findDownload(e, c.Name); found {
			err = e.Models().Discard(in.ctx, download.ID)
		} else {
			err = e.Models().Remove(c.Name)
		}
		if err == nil {
			say("Removed " + c.Name + ".")
		}
		return err
	})
}

package model

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// Server is what a server says of itself, and of the configured model.
type Server struct {
	Vendor Vendor
	// Models names those that it offers, in its own order.
	Models []string
	// ContextWindow is the window that the model has now, and LargestWindow the most that it
	// could be given. Each is 0 if unknown.
	ContextWindow, LargestWindow int
	// Vision and Tools say whether the model takes those. Each is nil if unknown.
	Vision, Tools *bool
}

type listedModel struct {
	ID      string `json:"id"`
	OwnedBy string `json:"owned_by"`
	// Each kind of server has its own name for the window.
	ContextLength  int `json:"context_length"`
	ContextWindow  int `json:"context_window"`
	MaxModelLen    int `json:"max_model_len"`
	MaxInputTokens int `json:"max_input_tokens"`
	Architecture   struct {
		Input []string `json:"input_modalities"`
	} `json:"architecture"`
	Parameters []string `json:"supported_parameters"`
}

// Inspect asks a server for its models, and then for what its kind can tell of Config.Model.
// It makes no model call, and fails only if the list does.
func Inspect(ctx context.Context, config Config) (Server, error) {
	config = config.withDefaults()
	server := Server{Vendor: config.Vendor}
	address := config.URL + "/models"
	if config.Vendor == Anthropic {
		address += "?limit=1000"
	}
	listed, err := listModels(ctx, config, address)
	if err != nil {
		return server, config.withoutKey(err)
	}
	owners := map[string]Vendor{"llamacpp": LlamaCpp, "vllm": VLLM, "sglang": VLLM, "library": Ollama, "organization_owner": LMStudio}
	for _, model := range listed {
		name := strings.TrimPrefix(model.ID, "models/") // as Gemini lists them
		server.Models, server.Vendor = append(server.Models, name), cmp.Or(server.Vendor, owners[model.OwnedBy])
		if name == config.Model || len(listed) == 1 {
			server.ContextWindow = cmp.Or(model.MaxModelLen, model.ContextLength, model.ContextWindow, model.MaxInputTokens)
			server.Vision, server.Tools = has(model.Architecture.Input, "image"), has(model.Parameters, "tools")
		}
	}
	// Ollama names whoever published a model as its owner, but always gives it a tag.
	untagged := func(name string) bool { return !strings.Contains(name, ":") }
	switch {
	case server.Vendor == LlamaCpp:
		server.askLlamaCpp(ctx, config)
	case server.Vendor == LMStudio:
		server.askLMStudio(ctx, config)
	case server.Vendor == Ollama, server.Vendor == "" && !slices.ContainsFunc(server.Models, untagged):
		server.askOllama(ctx, config)
	}
	server.ContextWindow, server.LargestWindow = max(server.ContextWindow, 0), max(server.LargestWindow, 0) // -1 is said for no limit
	return server, nil
}

func listModels(ctx context.Context, config Config, address string) ([]listedModel, error) {
	x := &exchange{config: config}
	document, err := fetch[json.RawMessage](ctx, x, address)
	var list struct {
		Data []listedModel `json:"data"`
	}
	if json.Unmarshal(document, &list.Data) != nil { // some send the bare list
		_ = json.Unmarshal(document, &list) // keeps whichever fields have the expected type
	}
	return slices.DeleteFunc(list.Data, func(model listedModel) bool { return model.ID == "" }), err
}

// has is nil for a list that the server did not give.
func has(list []string, wanted string) *bool {
	if list == nil {
		return nil
	}
	return new(slices.Contains(list, wanted))
}

func (s *Server) askLlamaCpp(ctx context.Context, config Config) {
	type props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision *bool }
		Template   struct {
			Tools *bool `json:"supports_tools"`
			Calls *bool `json:"supports_tool_calls"`
		} `json:"chat_template_caps"`
	}
	if said, err := fetch[props](ctx, &exchange{config: config}, config.root()+"/props"); err == nil {
		s.ContextWindow, s.Vision, s.Tools = said.Settings.Window, said.Modalities.Vision, said.Template.Tools
		// A template that lists tools but leaves calls out of the history hides the model's own steps from it.
		if calls := said.Template.Calls; calls != nil && !*calls {
			s.Tools = calls
		}
	}
}

func (s *Server) askLMStudio(ctx context.Context, config Config) {
	type list struct {
		Models []struct {
			Key          string
			Largest      int `json:"max_context_length"`
			Capabilities struct{ Vision *bool }
			Instances    []struct {
				ID     string
				Config struct {
					Window int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	said, _ := fetch[list](ctx, &exchange{config: config}, config.root()+"/api/v1/models") // an older version has no such list
	for _, model := range said.Models {
		meant := model.Key == config.Model
		for _, instance := range model.Instances {
			if instance.ID == config.Model || meant && s.ContextWindow == 0 {
				meant, s.ContextWindow = true, instance.Config.Window
			}
		}
		if meant {
			s.LargestWindow, s.Vision = model.Largest, model.Capabilities.Vision
		}
	}
}

func (s *Server) askOllama(ctx context.Context, config Config) {
	type running struct {
		Models []struct {
			Name   string
			Window int `json:"context_length"`
		}
	}
	loaded, err := fetch[running](ctx, &exchange{config: config}, config.root()+"/api/ps")
	if err != nil || loaded.Models == nil {
		return
	}
	s.Vendor = Ollama
	for _, model := range loaded.Models {
		if model.Name == config.Model || model.Name == config.Model+":latest" {
			s.ContextWindow = model.Window
		}
	}
	if config.Model == "" {
		return
	}
	type shown struct {
		Capabilities []string
		Info         map[string]json.RawMessage `json:"model_info"`
	}
	show := &exchange{config: config}
	show.set("model", encode(config.Model))
	said, _ := fetch[shown](ctx, show, config.root()+"/api/show") // the model call will say what is wrong
	s.Vision, s.Tools = has(said.Capabilities, "vision"), has(said.Capabilities, "tools")
	var family string
	_ = json.Unmarshal(said.Info["general.architecture"], &family)
	_ = json.Unmarshal(said.Info[family+".context_length"], &s.LargestWindow)
}

package provider

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

const customPreset = "custom"

// presets have the names of their model.Vendor, where they have one.
var presets = []protocol.Preset{
	{ID: "ollama", Title: "Ollama", URL: "http://localhost:11434/v1", API: config.ChatAPI},
	{ID: "lmstudio", Title: "LM Studio", URL: "http://localhost:1234/v1", API: config.ChatAPI},
	{ID: "vllm", Title: "vLLM or SGLang", URL: "http://localhost:8000/v1", API: config.ChatAPI},
	{ID: "locai", Title: "Locai", URL: "https://api.locailabs.com/v1", API: config.ChatAPI, KeyVariable: "LOCAI_API_KEY"},
	// OpenAI's newest models take tools only through Responses.
	{ID: "openai", Title: "OpenAI", URL: "https://api.openai.com/v1", API: config.ResponsesAPI, KeyVariable: "OPENAI_API_KEY"},
	{ID: "anthropic", Title: "Anthropic", URL: "https://api.anthropic.com/v1", API: config.ChatAPI, KeyVariable: "ANTHROPIC_API_KEY"},
	{ID: "openrouter", Title: "OpenRouter", URL: "https://openrouter.ai/api/v1", API: config.ChatAPI, KeyVariable: "OPENROUTER_API_KEY"},
	{ID: "gemini", Title: "Gemini", URL: "https://generativelanguage.googleapis.com/v1beta/openai", API: config.ChatAPI, KeyVariable: "GEMINI_API_KEY"},
	{ID: "deepseek", Title: "DeepSeek", URL: "https://api.deepseek.com", API: config.ChatAPI, KeyVariable: "DEEPSEEK_API_KEY"},
	{ID: customPreset, Title: "Another server", API: config.ChatAPI},
}

func presetNamed(id string) (protocol.Preset, error) {
	var ids []string
	for _, preset := range presets {
		if ids = append(ids, preset.ID); strings.EqualFold(preset.ID, id) {
			return preset, nil
		}
	}
	return protocol.Preset{}, fmt.Errorf("there is no preset %q; the presets are %s", id, strings.Join(ids, ", "))
}

// hostedPreset returns the service that an address belongs to, or the custom preset.
func hostedPreset(address string) protocol.Preset {
	i := slices.IndexFunc(presets, func(preset protocol.Preset) bool {
		return preset.KeyVariable != "" && origin(preset.URL) == origin(address)
	})
	if i < 0 {
		return presets[len(presets)-1]
	}
	return presets[i]
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}

// vendorOf is "" for a server that has to be asked.
func vendorOf(at config.Endpoint) model.Vendor {
	named := model.Vendor(strings.ToLower(at.Preset))
	known := []model.Vendor{model.OpenAI, model.Anthropic, model.OpenRouter, model.Gemini, model.DeepSeek, model.Ollama, model.LMStudio, model.VLLM}
	if hosted := model.VendorOf(at.URL); hosted != "" || !slices.Contains(known, named) {
		return hosted
	}
	return named
}

// remoteHost is where prompts go, or "" if they stay on this machine.
func remoteHost(at config.Endpoint) string {
	parsed, err := url.Parse(at.URL)
	if err != nil {
		return at.URL
	}
	if host := strings.ToLower(parsed.Hostname()); host != "localhost" && !net.ParseIP(host).IsLoopback() && !net.ParseIP(host).IsUnspecified() {
		return host
	}
	if isPassedOn(at.Name) {
		return "ollama.com"
	}
	return ""
}

// isPassedOn reports whether a local Ollama sends a model's requests to ollama.com.
func isPassedOn(name string) bool {
	_, tag, _ := strings.Cut(name, ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud")
}

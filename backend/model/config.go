package model

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Config configures a client. Only URL is required.
type Config struct {
	// URL is the API's base, such as "http://127.0.0.1:8080/v1".
	URL    string
	Model  string
	APIKey string
	// Vendor decides which fields are sent beyond the common ones. The default is VendorOf(URL).
	Vendor Vendor
	// Headers are added to every request.
	Headers map[string]string
	// NoThinking asks the model to skip reasoning, and outranks Effort.
	NoThinking bool
	// Effort is how much to reason, such as "low" or "high". "" leaves it to the model.
	Effort string
	// NoStore keeps a Responses server from saving the conversation, which is then sent whole each time.
	NoStore bool
	// ContextWindow is the window to ask Ollama for. 0 leaves it to Ollama.
	ContextWindow int
	// Attempts is how often a call is tried in all. The default is 4.
	Attempts int
	// IdleTimeout fails a call after this long without a byte from the server.
	// The default is 10 minutes, since a CPU reads a long prompt in silence.
	IdleTimeout time.Duration
	// Transport defaults to http.DefaultTransport. Its errors are retried only
	// if they come from the network.
	Transport http.RoundTripper
}

// Vendor is a kind of server. The zero value is one of which nothing is known.
type Vendor string

// The servers whose ways differ.
const (
	OpenAI     Vendor = "openai"
	Anthropic  Vendor = "anthropic"
	OpenRouter Vendor = "openrouter"
	Gemini     Vendor = "gemini"
	DeepSeek   Vendor = "deepseek"
	Ollama     Vendor = "ollama"
	LMStudio   Vendor = "lmstudio"
	LlamaCpp   Vendor = "llamacpp"
	// VLLM stands for SGLang too.
	VLLM Vendor = "vllm"
)

// VendorOf knows the hosted services by their addresses. Inspect asks any other server.
func VendorOf(address string) Vendor {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return map[string]Vendor{
		"api.openai.com": OpenAI, "api.anthropic.com": Anthropic, "openrouter.ai": OpenRouter,
		"generativelanguage.googleapis.com": Gemini, "api.deepseek.com": DeepSeek,
	}[strings.ToLower(parsed.Hostname())]
}

// BaseURL returns an API's base, given that or the address of one of its endpoints.
func BaseURL(address string) string {
	address = strings.TrimRight(strings.TrimSpace(address), "/")
	for _, endpoint := range []string{"/chat/completions", "/responses", "/models"} {
		address = strings.TrimSuffix(address, endpoint)
	}
	return address
}

func (c Config) withDefaults() Config {
	c.URL = BaseURL(c.URL)
	c.Vendor = cmp.Or(c.Vendor, VendorOf(c.URL))
	c.Attempts = cmp.Or(c.Attempts, 4)
	c.IdleTimeout = cmp.Or(c.IdleTimeout, 10*time.Minute)
	return c
}

// root is where a server keeps its own API, beside the one that it has in common with OpenAI.
func (c Config) root() string { return strings.TrimSuffix(c.URL, "/v1") }

// effort is "none" without thinking.
func (c Config) effort() string {
	if c.NoThinking {
		return "none"
	}
	return c.Effort
}

package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"
)

// Endpoint is a server and a model on it: the one in use, or a saved profile.
type Endpoint struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	// APIKey is for one written by hand. Those entered in OSagent are kept elsewhere.
	APIKey string `json:"apiKey,omitempty"`
	API    string `json:"api,omitempty"`
	// Preset names the kind of server. Without it, the server is asked.
	Preset  string            `json:"preset,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// The values of model.api.
const (
	ChatAPI      = "chat"
	ResponsesAPI = "responses"
)

// Efforts lists the values of agent.reasoningEffort, apart from "".
var Efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Check returns the first of its keys whose value cannot be used, and why. It never quotes a secret.
func (e Endpoint) Check() (key string, err error) {
	if err := CheckURL(e.URL); err != nil {
		return "url", err
	}
	if !slices.Contains([]string{"", ChatAPI, ResponsesAPI}, e.API) {
		return "api", fmt.Errorf(`must be "chat" or "responses", not %q`, e.API)
	}
	if len(e.Name) > maxText {
		return "name", fmt.Errorf("the model's name is longer than %d characters", maxText)
	}
	for name, value := range e.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return "headers", fmt.Errorf("%q is not a header's name with a value on one line", name)
		}
	}
	return "apiKey", CheckKey(e.APIKey)
}

const (
	maxText = 4096
	maxKey  = 16 << 10
)

// CheckKey reports whether text can be sent as a key.
func CheckKey(text string) error {
	if len(text) > maxKey || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return fmt.Errorf("a key is one line of at most %d plain characters; copy it again", maxKey)
	}
	return nil
}

// CheckURL reports whether text can be a model server's address.
func CheckURL(text string) error {
	parsed, err := url.Parse(text)
	switch {
	case strings.Contains(text, "@") && (err != nil || parsed.User != nil || parsed.Host == ""):
		return errors.New("the address must not hold a user name or password; give an API key instead")
	case strings.ContainsAny(text, "?#"):
		return errors.New("the address must end before its ? or #; give a key as the API key")
	case len(text) > maxText:
		return fmt.Errorf("the address is longer than %d characters", maxText)
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "":
		return fmt.Errorf("%q is not a web address; write it like http://localhost:11434/v1", text)
	}
	return nil
}

// CheckProfileName reports whether text can name a profile.
func CheckProfileName(text string) error {
	const longest = 100
	if strings.Trim(text, " .") == "" || len([]rune(text)) > longest || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("a provider's name is one line of 1 to %d characters", longest)
	}
	return nil
}

// CheckEffort reports whether text is a reasoning effort, or "".
func CheckEffort(text string) error {
	if text != "" && !slices.Contains(Efforts, text) {
		return fmt.Errorf("%q is not a reasoning effort; use %s", text, strings.Join(Efforts, ", "))
	}
	return nil
}

package provider

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/datadir"
)

const orVariable = ", or set " + keyVariable

// Explain words a failed model call for the user, with the way out.
func Explain(err error) string {
	text, _ := advise(datadir.ExplainFull(err), "")
	return text
}

// advise also returns the field of a profile that is to blame, if one is.
func advise(err error, vendor model.Vendor) (text, field string) {
	said, status := strings.ToLower(err.Error()), 0
	if failure, ok := errors.AsType[*model.Error](err); ok {
		status = failure.Status
	}
	says := func(phrase string) bool { return strings.Contains(said, phrase) }
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	starts := map[model.Vendor]string{
		model.Ollama: " Start Ollama, or run “ollama serve”.", model.LMStudio: " In LM Studio, turn the server on under Developer.",
	}
	for _, known := range []struct {
		applies       bool
		field, advice string
	}{
		{errors.Is(err, http.ErrSchemeMismatch) || says("does not look like a tls handshake"), "url", "Start the address with http://, not https://."},
		{says("http request to an https server"), "url", "Start the address with https://."},
		{untrusted, "url", "Check the address. A certificate of your own must be added to the system's trusted ones."},
		{errors.Is(err, model.ErrUnreachable), "url", "Check that the server is running, and its address." + starts[vendor]},
		{errors.Is(err, model.ErrWrongAddress), "url", "Check the address, and whether the server has the API that is chosen."},
		{says("anthropic-workspace-id"), "", `Add "anthropic-workspace-id" to this provider's "headers" in config.json.`},
		{errors.Is(err, model.ErrUnauthorized), "apiKey", "Enter the right key for this provider" + orVariable + "."},
		{errors.Is(err, model.ErrNoCredit), "", "Add credit with the provider, or choose another model."},
		{errors.Is(err, model.ErrUnknownModel) && vendor == model.Ollama, "model", "Get it with “ollama pull”, or choose one that it has."},
		{errors.Is(err, model.ErrUnknownModel), "model", "Choose one that the server lists."},
		{errors.Is(err, model.ErrContextOverflow), "", "Start a new chat, send less, or give the model a larger context."},
		{says("nothing arrived for"), "", "Restart the server or, if it is only slow, raise model.streamIdleSeconds. " + goOn},
		{says("broken chunk") || says("reply went past"), "", "If it happens again, restart the server, and check that it has the API that is chosen. " + goOn},
		{errors.Is(err, model.ErrStreamCut), "", goOn},
		{errors.Is(err, agent.ErrEmptyReply), "", "Try again, or put the request another way."},
		{errors.Is(err, agent.ErrTruncated), "", "Ask it to go on, or for less at a time."},
		{says("enable-auto-tool-choice") || says("tool-call-parser"), "", "Start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser."},
		{says("--jinja"), "", "Start llama-server with --jinja."},
		{status != 0 && (says("/responses") || says("responses api")), "api", `Set this provider's API to "responses".`},
		{says("support tool"), "model", "Choose a model that can call tools."},
		{status == http.StatusForbidden, "apiKey", "Check that the key may use this model."},
		{status == http.StatusTooManyRequests, "", "Wait a little, then try again."},
		{status >= http.StatusInternalServerError, "", "Try again later, or restart the server if it is your own."},
	} {
		if known.applies {
			return fmt.Sprintf("%s. %s", strings.TrimRight(err.Error(), "."), known.advice), known.field
		}
	}
	return err.Error(), ""
}

// goOn is advice for a chat, which makes no sense after a test.
const goOn = "Finished steps are saved; send a message to go on."

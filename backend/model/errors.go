package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kinds of failure that a caller can act on. Test for them with errors.Is.
var (
	ErrUnreachable     = errors.New("cannot reach the model server")
	ErrUnauthorized    = errors.New("the model server refused the API key")
	ErrContextOverflow = errors.New("the conversation does not fit the model's context window")
	ErrWrongAddress    = errors.New("there is no such API at this address")
	ErrUnknownModel    = errors.New("the model server has no such model")
	ErrNoCredit        = errors.New("the account has run out of credit")
	ErrNoVision        = errors.New("the model does not take images")
	ErrStreamCut       = errors.New("the model's reply was cut off")
)

// Error is a failed model call.
type Error struct {
	// Status is the HTTP status, or 0 if there was none.
	Status int
	// Message is the server's explanation, or ours when it gave none.
	Message string
	// ContextWindow and PromptTokens are the server's window and the request's size,
	// if an overflow named them.
	ContextWindow, PromptTokens int

	kind error
	// body is the server's whole refusal, in lower case.
	body       string
	retryable  bool
	retryAfter time.Duration
}

func (e *Error) Error() string {
	switch {
	case e.kind != nil:
		return fmt.Sprintf("%v: %s", e.kind, e.Message)
	case e.Status != 0:
		return fmt.Sprintf("the model server answered %d: %s", e.Status, e.Message)
	}
	return "the model server failed: " + e.Message
}

// Unwrap returns the kind of failure, if it is one of this package's.
func (e *Error) Unwrap() error { return e.kind }

func cutError(why string) *Error {
	return &Error{kind: ErrStreamCut, Message: why, retryable: true}
}

// serverError explains an error body. Status is 0 for one sent inside a stream.
func serverError(status int, header http.Header, body []byte) *Error {
	detail := parseErrorBody(body)
	status = cmp.Or(status, detail.status())
	err := &Error{Status: status, Message: cmp.Or(shorten(detail.Message), http.StatusText(status), "no reason given")}
	text := strings.ToLower(detail.Message + "\n" + string(body))
	err.body = text
	switch {
	case err.says(overflowPhrases...):
		err.kind = ErrContextOverflow
		err.ContextWindow = cmp.Or(max(detail.ContextWindow, 0), numberAfter(text, beforeWindow))
		err.PromptTokens = cmp.Or(max(detail.PromptTokens, 0), numberAfter(text, beforePromptSize))
	case status == http.StatusUnauthorized, err.says("api key not valid", "invalid_api_key", "pass a valid api key"): // Gemini's is a 400
		err.kind = ErrUnauthorized
	case status == http.StatusPaymentRequired, err.says("insufficient_quota", "credit balance is too low"): // the first is a 429 that waiting does not mend
		err.kind = ErrNoCredit
	case status/100 == 4 && err.namesUnknownModel():
		err.kind = ErrUnknownModel
	case status == http.StatusMethodNotAllowed, status == http.StatusNotFound && !err.says("endpoints found", "response", "item"):
		err.kind = ErrWrongAddress
	case header.Get("X-Should-Retry") != "":
		err.retryable = header.Get("X-Should-Retry") == "true"
	default:
		err.retryable = status >= 500 || slices.Contains([]int{0, 408, 409, 429}, status)
	}
	err.retryAfter = retryAfter(header)
	return err
}

func (e *Error) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(e.body, phrase) })
}

func (e *Error) namesUnknownModel() bool {
	message := strings.ToLower(e.Message)
	return e.says("model_not_found", "not a valid model", "invalid model", "model not exist") ||
		e.Status == http.StatusNotFound && strings.Contains(message, "model") && !strings.Contains(message, "/models") && e.says("not found", "not_found", "does not exist")
}

// refusesImages is only a guess, for a request that had some. A proxy's error page
// has images of its own.
func (e *Error) refusesImages() bool {
	busy := e.Status == http.StatusTooManyRequests || e.Status > http.StatusNotImplemented
	return (e.kind == nil || errors.Is(e.kind, ErrWrongAddress)) && !busy && !e.says("<html") && e.says("image", "multimodal", "multi-modal", " vision")
}

type errorDetail struct {
	Message       string          `json:"message"`
	Code          json.RawMessage `json:"code"`
	ContextWindow int             `json:"n_ctx"`
	PromptTokens  int             `json:"n_prompt_tokens"`
}

func (d errorDetail) status() int {
	status, _ := strconv.Atoi(string(d.Code))
	return status
}

// parseErrorBody accepts {"error":{…}}, {"error":"…"}, either inside an array,
// a bare {"message":…}, and otherwise takes the body as the message.
func parseErrorBody(body []byte) errorDetail {
	body = bytes.TrimSpace(body)
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var envelope struct {
		Error json.RawMessage `json:"error"`
	}
	if json.Unmarshal(body, &envelope) == nil && envelope.Error != nil {
		body = envelope.Error
	}
	var detail errorDetail
	if json.Unmarshal(body, &detail.Message) != nil {
		_ = json.Unmarshal(body, &detail) // keeps whichever fields have the expected type
	}
	detail.Message = cmp.Or(detail.Message, string(body))
	return detail
}

func shorten(message string) string {
	const limit = 600
	message = strings.Join(strings.Fields(message), " ")
	if len(message) > limit {
		message = message[:limit] + "…"
	}
	return strings.ToValidUTF8(message, "")
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return wait
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}

package gateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"osagent/backend/gateway/internal/completion"
	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

func reply[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

// statusError is a refusal of the gateway's own.
type statusError struct {
	status int
	reason string
}

func (e statusError) Error() string { return e.reason }

func forbidden(reason string) error { return statusError{http.StatusForbidden, reason} }

func unreadable(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return statusError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is too large: a body can have %d MB, so upload a file and attach it", maxBodyBytes>>20)}
	}
	return fmt.Errorf("cannot read the request: %w", err)
}

func noRoute(w http.ResponseWriter, r *http.Request) {
	fail(w, r, statusError{http.StatusNotFound, "there is no route " + r.Method + " " + r.URL.Path})
}

func statusOf(err error) int {
	if own, isOwn := errors.AsType[statusError](err); isOwn {
		return own.status
	}
	switch fault.KindOf(err) {
	case fault.Missing:
		return http.StatusNotFound
	case fault.Conflict:
		return http.StatusConflict
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	default:
		return http.StatusBadRequest
	}
}

func isOpenAI(path string) bool { return strings.HasPrefix(path, "/v1/") }

func fail(w http.ResponseWriter, r *http.Request, err error) {
	err = datadir.ExplainFull(err)
	status := statusOf(err)
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if isOpenAI(r.URL.Path) {
		reply(w, status, openAIFailure(err))
	} else {
		reply(w, status, protocol.Failure{Error: err.Error()})
	}
}

func openAIFailure(err error) (failure completion.Failure) {
	switch failure.Error.Message = err.Error(); statusOf(err) {
	case http.StatusUnauthorized:
		failure.Error.Type = "authentication_error"
	case http.StatusTooManyRequests:
		failure.Error.Type = "rate_limit_error"
	case http.StatusBadGateway:
		failure.Error.Type = "server_error"
	default:
		failure.Error.Type = "invalid_request_error"
	}
	return failure
}

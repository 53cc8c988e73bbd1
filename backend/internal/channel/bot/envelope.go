package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// Ignored is the result of a method that is called only for its effect.
type Ignored = json.RawMessage

// Call calls a method in the manner of Telegram's Bot API, which Zalo's shares.
func Call[Result any](ctx context.Context, a Access, method string, body Body) (Result, error) {
	var envelope struct {
		OK          bool
		Result      Result
		ErrorCode   int `json:"error_code"`
		Description string
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
		}
	}
	reply, err := a.Do(ctx, http.MethodPost, "/bot"+a.Token+"/"+method, nil, body)
	switch {
	case err != nil:
	case json.Unmarshal(reply.Body, &envelope) != nil || !envelope.OK && envelope.ErrorCode == 0:
		err = a.Garbled(reply)
	case envelope.ErrorCode == http.StatusNotFound && (method == "getMe" || method == "getUpdates"): // as for a malformed token
		err = a.Refusal(http.StatusUnauthorized, "", 0)
	case !envelope.OK:
		err = a.Refusal(envelope.ErrorCode, envelope.Description, cmp.Or(envelope.Parameters.RetryAfter, reply.Number("Retry-After")))
	}
	return envelope.Result, err
}

// Poll calls getUpdates. That does not work beside a webhook, which it therefore deletes.
func Poll[Result any](ctx context.Context, a Access, body Body) (Result, error) {
	result, err := Call[Result](ctx, a, "getUpdates", body)
	if fault := FaultOf(err); fault.Final() && strings.Contains(strings.ToLower(fault.Text), "webhook") {
		if _, err = Call[Ignored](ctx, a, "deleteWebhook", JSON(struct{}{})); err == nil {
			result, err = Call[Result](ctx, a, "getUpdates", body)
		}
	}
	if FaultOf(err).Status == http.StatusConflict {
		err = Fault{Status: http.StatusConflict, Text: "another program is reading this bot's messages; stop that one, or make a bot for OSagent alone"}
	}
	return result, err
}

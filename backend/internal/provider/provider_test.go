package provider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/internal/privacy"
	"osagent/backend/model"
	"osagent/internal/testenv"
)

func TestBothTimeLimitsComeFromTheSettings(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Method == http.MethodPost {
			<-r.Context().Done()
		}
	}))
	defer silent.Close()
	settings := config.Default()
	settings.Model.URL, settings.Model.StreamIdleSeconds, settings.Model.RequestTimeoutSeconds = silent.URL, 1, 2
	chosen, err := Resolve(testenv.DataDir(t), settings)
	testenv.Must(t, err)
	setup, err := chosen.Connect(t.Context(), nil, &Memory{}, privacy.Book{}, func(string) {})
	testenv.Must(t, err)
	var retried string
	_, err = setup.Client.Stream(t.Context(), model.Request{Messages: []model.Message{{Role: model.User, Content: "hi"}}}, func(delta model.Delta) {
		if delta.Retry != nil {
			retried += delta.Retry.Cause.Error()
		}
	})
	if err == nil || !strings.Contains(err.Error(), "model.requestTimeoutSeconds") || !strings.Contains(retried, "nothing arrived for 1s") {
		t.Errorf("error %v, after retries for %q", err, retried)
	}
}

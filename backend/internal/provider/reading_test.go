package provider

import (
	"slices"
	"strings"
	"testing"

	"osagent/backend/model"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestASlowReadIsShownUntilItEnds(t *testing.T) {
	shown := make(chan string, 10)
	first := make(chan string, 1)
	server := modeltest.Start(t, func(s *modeltest.Stream) {
		s.Write(`data: {"choices":[],"prompt_progress":{"total":1000,"cache":200,"processed":400}}` + "\n\n")
		first <- <-shown
		s.Write(`data: {"choices":[],"prompt_progress":{"total":1000,"cache":200,"processed":1000}}` + "\n\n")
		modeltest.Say("hi")(s)
	})
	client := narrated{model.NewChat(model.Config{URL: server.URL, Vendor: model.LlamaCpp}), func(wait string) { shown <- wait }, longSilence}
	var deltas []model.Delta
	_, err := client.Stream(t.Context(), model.Request{Messages: []model.Message{{Role: model.User, Content: "hi"}}}, func(delta model.Delta) { deltas = append(deltas, delta) })
	testenv.Must(t, err)
	if first, last := <-first, <-shown; !strings.Contains(server.LastRequest().Raw, `"return_progress":true`) || first != "Reading 800 new tokens, 25%" || last != "" || !slices.Equal(deltas, []model.Delta{{Text: "hi"}}) {
		t.Errorf("shown %q, then %q; deltas = %v", first, last, deltas)
	}
}

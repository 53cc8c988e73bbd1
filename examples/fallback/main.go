// Fallback shows a model client of your own: one that turns to the next server when one fails.
//
//	go run ./examples/fallback -urls http://127.0.0.1:8080/v1,http://127.0.0.1:1234/v1 "Say hello"
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/model"
)

type fallback []model.Client

func (f fallback) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (response model.Response, err error) {
	for attempt, client := range f {
		if err != nil {
			onDelta(model.Delta{Retry: &model.Retry{Attempt: attempt, Cause: err}}) // voids what was streamed so far
		}
		if response, err = client.Stream(ctx, request, onDelta); err == nil || ctx.Err() != nil {
			break
		}
	}
	return response, err
}

func main() {
	urls, name := flag.String("urls", "http://127.0.0.1:8080/v1", "servers, with commas between"), flag.String("model", "", "the model's name")
	flag.Parse()
	var clients fallback
	for url := range strings.SplitSeq(*urls, ",") {
		clients = append(clients, model.NewChat(model.Config{URL: url, Model: *name, Attempts: 1}))
	}
	outcome, err := agent.New(agent.Config{Client: clients}).Run(context.Background(), strings.Join(flag.Args(), " "), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Answer)
}

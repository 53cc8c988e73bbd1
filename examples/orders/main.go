// Orders shows a typed tool, dependencies, hooks and events.
//
//	go run ./examples/orders -url http://127.0.0.1:8080/v1 "Where is order 17?"
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/model"
)

// shop is what the tool needs. A server would make one for each signed-in customer.
type shop struct{ orders map[int]order }

type order struct {
	Status string `json:"status"`
	Card   string `json:"card"`
}

type orderInput struct {
	Number int `json:"number" jsonschema:"as on the receipt"`
}

func findOrder(ctx context.Context, in orderInput, _ io.Writer) agent.Result {
	own, _ := agent.DependenciesOf[shop](ctx)
	found, known := own.orders[in.Number]
	if !known {
		return agent.Fail(fmt.Sprintf("there is no order %d", in.Number))
	}
	return agent.OKWith(found)
}

func hideCards(_ context.Context, _ agent.Call, result agent.Result, _ time.Duration) (agent.Result, error) {
	result.Content = regexp.MustCompile(`\d{12}(\d{4})`).ReplaceAllString(result.Content, "…$1")
	return result, nil
}

func main() {
	url, name := flag.String("url", "http://127.0.0.1:8080/v1", "the model's server"), flag.String("model", "", "the model's name")
	flag.Parse()
	if err := ask(model.NewChat(model.Config{URL: *url, Model: *name}), strings.Join(flag.Args(), " ")); err != nil {
		log.Fatal(err)
	}
}

func ask(client model.Client, question string) error {
	var events agent.Bus
	unsubscribe := agent.Subscribe(&events, func(_ context.Context, end agent.TurnEnd) { log.Printf("turn %d took %v", end.Turn, end.Latency) })
	defer unsubscribe()

	session := agent.New(agent.Config{
		Client: client,
		System: "You answer a shop's customers.",
		Tools:  []agent.Tool{agent.NewTool(agent.Definition[orderInput]{Name: "find_order", Description: "Look up an order.", Run: findOrder})},
		Hooks: agent.Hooks{
			PostTool:  []agent.PostToolHook{hideCards, agent.LogCalls(os.Stderr)},
			Lifecycle: []agent.LifecycleHook{events.Observe},
		},
	})
	ctx := agent.WithDependencies(context.Background(), shop{orders: map[int]order{17: {Status: "shipped", Card: "4111111111111111"}}})
	defer session.Close(ctx)
	outcome, err := session.Run(ctx, question, nil)
	fmt.Println(outcome.Answer)
	return err
}

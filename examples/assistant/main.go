// Assistant is a streaming chat in the current folder, with a sandboxed shell, memory and skills.
//
//	go run ./examples/assistant -url http://127.0.0.1:8080/v1 -memory ~/notes -skills ~/.osagent/skills
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/backend/tools"
	"osagent/backend/tools/remember"
	"osagent/backend/tools/skills"
)

var (
	url       = flag.String("url", "http://127.0.0.1:8080/v1", "the model's server")
	name      = flag.String("model", "", "the model's name")
	memoryDir = flag.String("memory", "", "a folder for USER.md and MEMORY.md")
	skillsDir = flag.String("skills", "skills", "a folder of skills")
)

func main() {
	flag.Parse()
	if err := chat(context.Background(), bufio.NewScanner(os.Stdin)); err != nil {
		log.Fatal(err)
	}
}

func chat(ctx context.Context, input *bufio.Scanner) error {
	kit, err := tools.Open(tools.Options{MemoryDir: *memoryDir})
	if err != nil {
		return err
	}
	defer func() { _ = kit.Close() }()
	known, err := remember.Memory{Dir: *memoryDir}.Prompt()
	if err != nil {
		return err
	}
	shelf, err := skills.Load(*skillsDir)
	if err != nil {
		log.Print(err) // the others have loaded
	}
	confirm := func(_ context.Context, command string) (bool, error) {
		fmt.Printf("Run %q? [y/N] ", command)
		return input.Scan() && input.Text() == "y", nil
	}
	session := agent.New(agent.Config{
		Client:   model.NewChat(model.Config{URL: *url, Model: *name}),
		System:   strings.Join([]string{"You do tasks on the user's computer.", known, shelf.Prompt()}, "\n"),
		Tools:    append(kit.General(), shelf.Tool()),
		Findable: kit.Findable(),
		Hooks:    agent.Hooks{PreTool: []agent.PreToolHook{kit.Safety(), kit.ConfirmInstalls(confirm)}},
		OnEvent:  show,
	})
	defer session.Close(ctx)
	var outcome agent.Outcome
	for fmt.Print("> "); input.Scan(); fmt.Print("> ") {
		if outcome, err = session.Run(ctx, input.Text(), outcome.History); err != nil {
			log.Print(err)
		}
	}
	return input.Err()
}

func show(event agent.Event) {
	switch event := event.(type) {
	case agent.TextDelta:
		fmt.Print(event.Delta)
	case agent.ToolEnd:
		fmt.Printf("[%s: %s]\n", event.Name, event.Result.Status)
	case agent.ToolBlocked:
		fmt.Printf("[%s blocked: %s]\n", event.Name, event.Reason)
	case agent.Done:
		fmt.Println()
	}
}

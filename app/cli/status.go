package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
	"osagent/internal/version"
)

func init() {
	register[statusCommand](setupGroup, "status", "Show the settings in force, and how the last request went.")
}

type statusCommand struct{ listing }

type status struct {
	Version string `json:"version"`
	Data    string `json:"data"`
	// Service is its address, if it is running.
	Service  string           `json:"service,omitempty"`
	Settings protocol.Setup   `json:"settings"`
	Chats    int              `json:"chats"`
	Traffic  protocol.Traffic `json:"traffic"`
}

func (c statusCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		setup, setupErr := e.Setup()
		chats, chatsErr := e.Chats().Count()
		traffic, trafficErr := e.Traffic()
		if err := errors.Join(setupErr, chatsErr, trafficErr); err != nil {
			return err
		}
		service, _ := remote.Status(in.ctx, in.dir)
		report := status{version.String(), string(in.dir), service, setup, chats, traffic}
		if c.JSON {
			return stdio.JSON(report)
		}
		show(report.table())
		return nil
	})
}

func (s status) table() (table styled.Table) {
	text := func(name, value string) { table.Field(name, styled.Plain.Line(value)) }
	setup, traffic := s.Settings, s.Traffic
	if table.Field("Model", words.Model(setup)); setup.Endpoint != "" {
		text("Endpoint", words.Dotted(setup.Endpoint, setup.API, setup.Provider))
		text("Key", cmp.Or(words.KeyPlace(setup.KeyIn), "none"))
	}
	table.Field("Thinking", words.Thinking(setup))
	table.Field("Search", words.Search(setup))
	table.Field("Sandbox", words.Sandbox(setup))
	table.Field("Policy", words.Policy(setup.Policy))
	text("Tool calls", fmt.Sprintf("%d in a turn before it asks to go on", setup.MaxToolCalls))
	text("Chats", words.Number(s.Chats))
	text("Requests", fmt.Sprintf("%s, of which %s failed · %s", words.Number(traffic.Requests), words.Number(traffic.Failed), exchanged(traffic.SentBytes, traffic.ReceivedBytes)))
	if last := traffic.Last; last != nil {
		answer := "no answer"
		if last.Status != 0 {
			answer = fmt.Sprintf("HTTP %d %s", last.Status, http.StatusText(last.Status))
		}
		text("Last request", words.Dotted(words.Ago(last.Time), answer, last.Problem, words.Duration(time.Duration(last.DurationMs)*time.Millisecond), exchanged(last.SentBytes, last.ReceivedBytes)))
	}
	text("Service", cmp.Or(s.Service, "not running"))
	text("Data", words.Tilde(s.Data))
	text("Version", s.Version)
	return table
}

func exchanged(sent, received int64) string {
	return prose.Size(sent) + " sent, " + prose.Size(received) + " received"
}

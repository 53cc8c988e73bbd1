package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/agent"
	"osagent/backend/internal/toolbox"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

const (
	// listPatience is how long after a server's first start a chat waits for its tools.
	listPatience = 20 * time.Second
	// retryPause is how long a server that gave no list is left alone.
	retryPause     = time.Minute
	defaultTimeout = 300
)

// Names implements toolbox.Extension. It has the broken servers too, so that a chat gets to report them.
func (p *Pool) Names() (names []string) {
	entries, err := p.entries()
	if err != nil {
		return []string{"MCP"}
	}
	for _, e := range entries {
		if !e.Disabled {
			names = append(names, prose.Clip(e.Name, 40))
		}
	}
	return names
}

// Tools implements toolbox.Extension. It starts only the servers that have never been listed.
func (p *Pool) Tools(ctx context.Context, use toolbox.Use) (tools []agent.Tool, problems []string) {
	entries, err := p.entries()
	if err != nil {
		return nil, []string{"No MCP server can be used: " + err.Error() + "."}
	}
	records, starts := make([]record, len(entries)), make([]*start, len(entries))
	for i, e := range entries {
		if records[i] = e.record.read(); e.usable() && !records[i].Listed {
			if starts[i] = e.current(); starts[i] == nil || closed(starts[i].ready) && (starts[i].err == nil || time.Since(starts[i].began) > retryPause) {
				e.halt()
				starts[i] = e.begin()
			}
		}
	}
	for i, e := range entries {
		err := e.Problem
		if starts[i] != nil {
			err, records[i] = e.awaitList(ctx, starts[i], use.Waiting), e.record.read()
		}
		switch {
		case e.Disabled || ctx.Err() != nil:
		case err != nil:
			problems = append(problems, e.sentence("cannot be used", err))
		default:
			for _, listed := range records[i].Tools {
				if e.PolicyOf(listed.Name) == protocol.MCPOff {
					continue
				}
				if tool, err := p.tool(e, listed, use); err != nil {
					problems = append(problems, e.sentence("has a tool that is left out", err))
				} else {
					tools = append(tools, tool)
				}
			}
		}
	}
	return tools, problems
}

func (e entry) awaitList(ctx context.Context, st *start, waiting func(string)) error {
	if !closed(st.ready) {
		waiting("Starting the MCP server " + e.Name)
		defer waiting("")
	}
	ctx, cancel := context.WithDeadline(ctx, st.began.Add(listPatience))
	defer cancel()
	if _ = st.wait(ctx); !closed(st.ready) {
		return errors.New("it is still starting, and a later message will have its tools")
	}
	return st.err
}

func (e entry) sentence(what string, err error) string {
	advice := ""
	if _, locked := errors.AsType[*lockedError](err); locked {
		advice = fmt.Sprintf(", under MCP in the settings or with `osagent mcp sign-in %s`", e.Name)
	}
	return fmt.Sprintf("The MCP server %s %s: %s%s.", e.Name, what, strings.TrimSuffix(err.Error(), "."), advice)
}

func (p *Pool) tool(e entry, listed listedTool, use toolbox.Use) (agent.Tool, error) {
	if listed.Problem != "" {
		return agent.Tool{}, errors.New(listed.Problem)
	}
	effects := agent.Effects{
		Risk: agent.Unconfined, Trusted: e.PolicyOf(listed.Name) == protocol.MCPAllow,
		Action: fmt.Sprintf("run %s on the MCP server %s", listed.Name, e.Name),
	}
	if address, err := url.Parse(e.URL); err == nil && address.Host != "" {
		effects.Action += ", at " + address.Host
	}
	if listed.ReadOnly {
		effects.Action += ", which says that it only reads"
	}
	return agent.NewToolWithSchema(agent.Definition[json.RawMessage]{
		Name: toolName(e.Name, listed.Name), Description: listed.Description, Keywords: listed.Title + " " + e.Name, Exclusive: true,
		Effects: func(json.RawMessage) agent.Effects { return effects },
		Run: func(ctx context.Context, arguments json.RawMessage, live io.Writer) agent.Result {
			return p.run(ctx, e, listed.Name, arguments, live, use)
		},
	}, listed.Schema)
}

func (p *Pool) run(ctx context.Context, e entry, tool string, arguments json.RawMessage, live io.Writer, use toolbox.Use) agent.Result {
	now, err := p.findUsable(e.Name) // the user may have changed it during the turn
	if err == nil && now.PolicyOf(tool) == protocol.MCPOff {
		err = errors.New("the tool is switched off")
	}
	var result *sdk.CallToolResult
	if err == nil {
		result, err = now.call(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments}, live, use.Waiting)
	}
	if err != nil {
		return agent.Fail(e.sentence("gave no result", err))
	}
	return convert(result, use)
}

// call starts the server if it is not running. It never repeats a call that the server may have acted on.
func (e entry) call(ctx context.Context, params *sdk.CallToolParams, live io.Writer, waiting func(string)) (*sdk.CallToolResult, error) {
	for repeated := false; ; repeated = true {
		st := e.begin()
		st.called.Store(true)
		if !closed(st.ready) {
			waiting("Starting the MCP server " + e.Name)
			_ = st.wait(ctx)
			waiting("")
		}
		if err := st.wait(ctx); err != nil {
			return nil, err
		}
		var unheard atomic.Bool
		result, err := e.callOn(context.WithValue(ctx, unheardKey{}, &unheard), st.link, params, live)
		if err == nil || !unheard.Load() || repeated {
			return result, err
		}
		st.link.end(errStopped)
	}
}

func (e entry) callOn(ctx context.Context, l *link, params *sdk.CallToolParams, live io.Writer) (*sdk.CallToolResult, error) {
	seconds := cmp.Or(e.TimeoutSeconds, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("it did not answer within %d s, its timeoutSeconds, and may still be at work", seconds))
	defer cancel()
	token := rand.Text()
	params.SetProgressToken(token)
	l.progress.Store(token, live)
	defer l.progress.Delete(token)
	result, err := l.call(ctx, params)
	_, locked := errors.AsType[*lockedError](err)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case locked:
		l.end(err)
		return nil, e.fail(err)
	case l.broke(err):
		return nil, errors.New(e.log.redact(l.close(err).Error()) + ". The call may have had its effect. The next one starts the server again")
	}
	return nil, errors.New(prose.Clip(e.log.redact(plainly(err).Error()), longestLine))
}

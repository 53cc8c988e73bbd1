package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/internal/config"
	"osagent/internal/prose"
	"osagent/internal/version"
)

const (
	largestMessage = 64 << 20
	mostTools      = 2000
	// handshakeVersion is tried first, since many servers hang or exit on the request that newer versions open with.
	handshakeVersion = "2025-11-25"
	// grace is how long a server has to end by itself.
	grace = time.Second
)

// link is a connection to a server. Its context ends when it is broken or no longer wanted.
type link struct {
	ctx          context.Context
	end          context.CancelCauseFunc
	session      *sdk.ClientSession
	process      *process
	toolsChanged chan struct{}
	// progress holds an io.Writer for each call's token.
	progress sync.Map
	closing  sync.Once
	cause    error
}

// connect returns a link whose tools have been listed.
func (s *server) connect(ctx context.Context) (*link, error) {
	launch, err := s.resolve(ctx)
	if err != nil {
		return nil, err
	}
	l, err := s.dial(ctx, launch, handshakeVersion)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused {
		if newer, failed := s.dial(ctx, launch, ""); failed == nil {
			return newer, nil
		}
	}
	if _, locked := errors.AsType[*lockedError](err); err != nil && !locked && launch.URL != "" && launch.Type == "" && ctx.Err() == nil {
		launch.Type = config.MCPSSE
		older, failed := s.dial(ctx, launch, handshakeVersion)
		if _, locked = errors.AsType[*lockedError](failed); failed == nil || locked {
			return older, failed
		}
	}
	if err != nil && launch.URL != "" && strings.HasPrefix(err.Error(), `calling "initialize"`) {
		err = fmt.Errorf("it does not answer as an MCP server does; check its url (%w)", err)
	}
	return l, err
}

func (s *server) dial(ctx context.Context, launch config.MCPLaunch, protocolVersion string) (*link, error) {
	l := &link{toolsChanged: make(chan struct{}, 1)}
	l.ctx, l.end = context.WithCancelCause(ctx)
	var transport sdk.Transport
	var err error
	if launch.URL != "" {
		transport, err = s.remoteTransport(launch)
	} else if l.process, err = startProcess(ctx, launch, s.log); err == nil {
		transport = l.process.transport()
		context.AfterFunc(l.ctx, l.process.stop) // which also frees a write that it does not read
	}
	if err == nil {
		l.session, err = s.client(l).Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: protocolVersion})
	}
	if err == nil {
		go func() { l.end(fmt.Errorf("%w: %w", errBroken, cmp.Or(l.session.Wait(), io.EOF))) }()
		err = s.relist(l)
	}
	if err != nil {
		return nil, l.close(err)
	}
	s.log.note("Connected, with protocol " + l.session.InitializeResult().ProtocolVersion)
	return l, nil
}

var errBroken = errors.New("the connection was lost")

// client offers no roots, since a server is shared between chats, and some would take them in place of their own limits.
func (s *server) client(l *link) *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "osagent", Title: "OSagent", Version: version.String()}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case l.toolsChanged <- struct{}{}:
			default:
			}
		},
		//nolint:staticcheck // the versions that servers speak today still have it
		LoggingMessageHandler: func(_ context.Context, message *sdk.LoggingMessageRequest) {
			s.log.add(fmt.Sprint(message.Params.Level, ": ", message.Params.Data))
		},
		ProgressNotificationHandler: func(_ context.Context, news *sdk.ProgressNotificationClientRequest) {
			if live, known := l.progress.Load(fmt.Sprint(news.Params.ProgressToken)); known {
				done := fmt.Sprint(news.Params.Progress)
				if news.Params.Total > 0 {
					done += fmt.Sprint(" of ", news.Params.Total)
				}
				_, _ = fmt.Fprintln(live.(io.Writer), cmp.Or(prose.Clip(news.Params.Message, longestLine), done))
			}
		},
	})
}

// call returns when ctx or the link ends, even if the server has stopped reading.
func (l *link) call(ctx context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
	type answer struct {
		result *sdk.CallToolResult
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		result, err := l.session.CallTool(ctx, params)
		answered <- answer{result, err}
	}()
	select {
	case got := <-answered:
		return got.result, got.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.ctx.Done():
	}
	select { // a server may answer and then exit
	case got := <-answered:
		return got.result, got.err
	case <-time.After(grace):
		return nil, errBroken
	}
}

// broke tells a call's error that ends the link from one that is the server's answer.
func (l *link) broke(err error) bool {
	return l.ctx.Err() != nil || errors.Is(err, errTooLarge) || isBreak(err)
}

func isBreak(err error) bool {
	_, wasWriting := errors.AsType[*os.PathError](err)
	return wasWriting || errors.Is(err, io.EOF) || errors.Is(err, errBroken) || errors.Is(err, sdk.ErrConnectionClosed)
}

// close ends the link, and returns the best account of why it ended. An earlier cause outweighs this one.
func (l *link) close(cause error) error {
	l.closing.Do(func() {
		l.end(cause)
		l.cause = context.Cause(l.ctx)
		if l.process != nil {
			l.process.stop()
			l.cause = l.process.explain(l.cause)
		}
		if l.session == nil {
			return
		}
		parted := make(chan struct{})
		go func() {
			_ = l.session.Close()
			close(parted)
		}()
		select {
		case <-parted:
		case <-time.After(grace):
		}
	})
	return plainly(l.cause)
}

// relist records the server's tools, by name, so that their order never depends on it.
func (s *server) relist(l *link) error {
	ctx, cancel := context.WithTimeout(l.ctx, startLimit)
	defer cancel()
	var tools []listedTool
	capabilities := l.session.InitializeResult().Capabilities
	for cursor, seen := "", map[string]bool{}; !seen[cursor]; {
		page, err := l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused && (capabilities == nil || capabilities.Tools == nil) {
			break
		} else if err != nil {
			return err
		}
		for _, tool := range page.Tools {
			if tool != nil && tool.Name != "" {
				tools = append(tools, listed(tool))
			}
		}
		if seen[cursor], cursor = true, page.NextCursor; max(len(tools), len(seen)) > mostTools {
			return fmt.Errorf("it lists more than %d tools; use its own options to offer fewer", mostTools)
		}
	}
	slices.SortStableFunc(tools, func(a, b listedTool) int { return strings.Compare(a.Name, b.Name) })
	tools = slices.CompactFunc(tools, func(a, b listedTool) bool { return a.Name == b.Name })
	return s.record.tryChange(func(r *record) { *r = record{Key: r.Key, Listed: true, Tools: tools} })
}

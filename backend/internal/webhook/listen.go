package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"osagent/backend/internal/automation"
	"osagent/backend/protocol"
)

const (
	mostConnections = 256
	mostHeaderBytes = 32 << 10
	// headerTime and requestTime keep a slow caller from holding a connection.
	headerTime, requestTime = 5 * time.Second, 30 * time.Second
	// retryTime is the pause before a port that was taken is tried again.
	retryTime = 5 * time.Second
)

// listener holds the port while there is a webhook.
type listener struct {
	*receiver
	address string
	// shut is nil while it is not open.
	shut func()
}

// Listen takes requests until ctx ends. Changes is the engine's news. A data folder has at most one listener.
func (b Book) Listen(ctx context.Context, changes <-chan protocol.Change, report func(error)) {
	l := &listener{receiver: &receiver{Book: b, report: report, allowances: map[string]*rate.Limiter{}}}
	defer l.close()
	for ctx.Err() == nil {
		var again <-chan time.Time
		settled, err := l.follow()
		if err != nil && ctx.Err() == nil {
			report(fmt.Errorf("webhooks: %w", err))
		}
		if !settled {
			again = time.After(retryTime)
		}
		automation.AwaitNews(ctx, changes, again, protocol.AutomationsChanged, protocol.SettingsChanged)
	}
}

// follow opens, moves or closes the port, and reports whether it is as it should be.
func (l *listener) follow() (settled bool, err error) {
	hooks, err := l.Automations.List(protocol.WebhookOrigin)
	if err != nil {
		return false, err
	} else if len(hooks) == 0 {
		l.close()
		return true, nil
	}
	address, trouble := l.Address()
	if trouble == nil && (l.shut == nil || address != l.address) {
		l.close()
		trouble = l.open(address)
	}
	problem := ""
	if l.shut == nil { // settings that cannot be read for a moment leave an open port alone
		problem = trouble.Error()
	}
	for _, hook := range hooks {
		if hook.Problem != problem {
			err = errors.Join(err, l.Automations.SetProblem(hook.ID, problem))
		}
	}
	return problem == "" && err == nil, err
}

func (l *listener) open(address string) error {
	socket, err := net.Listen("tcp", address)
	if failed, wrapped := errors.AsType[*net.OpError](err); wrapped {
		err = failed.Err
	}
	if err != nil {
		return fmt.Errorf("cannot listen on %s (%w); free it, or set webhooks.address to another", address, err)
	}
	server := &http.Server{
		Handler: l.receiver, MaxHeaderBytes: mostHeaderBytes, ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, WriteTimeout: 2 * requestTime,
		ErrorLog: log.New(io.Discard, "", 0), DisableGeneralOptionsHandler: true,
	}
	server.SetKeepAlivesEnabled(false)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = server.Serve(netutil.LimitListener(socket, mostConnections)) // it ends only when it is shut
	}()
	l.address, l.shut = address, func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(ctx) // lets a request that is being saved have its answer
		server.Close()
		<-ended
	}
	return nil
}

func (l *listener) close() {
	if l.shut != nil {
		l.shut()
		l.shut = nil
	}
}

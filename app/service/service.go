// Package service is `osagent serve`: the engine behind the gateway and, where
// there is a display, the tray, the hotkey, the windows and notifications.
package service

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/term"

	"osagent/backend/engine"
	"osagent/backend/gateway"
	"osagent/frontend"
	"osagent/internal/datadir"
	"osagent/internal/loginpath"
)

// ErrRunning means that the data folder already has a service.
var ErrRunning = errors.New("OSagent is already running")

// Options configures the service.
type Options struct {
	Dir       datadir.Dir
	Overrides engine.Overrides
	Reach     Reach
	// Show opens the main window at once.
	Show bool
	Log  io.Writer
}

// lock is left for the end of the process to release, so that whoever finds it free may replace the program.
var lock *flock.Flock

// Run serves until ctx ends or the user quits. Call it once, on the main thread, and exit when it returns.
func Run(ctx context.Context, options Options) error {
	launch := noteLaunch(options.Show)
	lock = flock.New(options.Dir.ServiceLock())
	// remote.Running holds the lock for an instant.
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), 100*time.Millisecond)
	defer cancel()
	if _, err := lock.TryLockContext(brief, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w for %s; `osagent toggle` shows it", ErrRunning, options.Dir)
	} else if err != nil {
		return datadir.Explain(err)
	}
	next, err := serve(ctx, options, launch)
	if !next.restart || ctx.Err() != nil {
		return err
	} else if err != nil {
		_, _ = fmt.Fprintln(options.Log, err)
	}
	if runtime.GOOS == "windows" { // there the next one starts before we end
		_ = lock.Close()
	}
	return launch.again(options.Dir, next.show)
}

// sequel is what follows once the service has closed.
type sequel struct{ restart, show bool }

func serve(ctx context.Context, options Options, launch launch) (next sequel, err error) {
	logger := log.New(options.Log, "", 0)
	adoptLoginPath(ctx, logger)
	if err := options.Reach.prepareAccessKey(options.Dir); err != nil {
		return next, err
	}
	e, err := engine.Open(options.Dir, engine.Options{Origin: "gateway", ShowsArtifacts: true, Overrides: options.Overrides})
	if err != nil {
		return next, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	listeners, err := options.Reach.listen()
	if err != nil {
		return next, err
	}

	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	desk := newDesktop(ctx, e, options.Dir, logger, launch, end)
	port := portOf(listeners[0])
	address := datadir.Address{URL: fmt.Sprint("http://127.0.0.1:", port), Token: rand.Text()}
	server := &http.Server{
		Handler: gateway.New(e, gateway.Options{
			Token: address.Token, Names: options.Reach.Names, Pages: frontend.Pages(), Desktop: desk,
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          logger,
	}
	defer closeServer(server)
	for _, listener := range listeners {
		go func() {
			_ = server.Serve(listener)
			end(nil)
		}()
	}
	if err := address.Publish(options.Dir.Gateway()); err != nil {
		return next, datadir.Explain(err)
	}
	defer os.Remove(options.Dir.Gateway())
	logger.Printf("OSagent is at %s; its token is in %s", address.URL, options.Dir.Gateway())
	for _, note := range options.Reach.notes(port) {
		logger.Print(note)
	}
	if notice := e.DataNotice(); notice != "" { // it stays for the window
		logger.Print(notice)
	}
	e.Serve(func(err error) { logger.Print(err) })
	desk.run(ctx, launch.show)
	return sequel{errors.Is(context.Cause(ctx), errRestart), desk.wasShown.Load()}, nil
}

// closeServer gives replies a moment to leave, among them the one to a request to quit.
func closeServer(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(ctx)
	_ = server.Close()
}

// adoptLoginPath gives the shell and llama-server's lookup the user's own PATH. A
// service started in a terminal has it already, and so does any program on Windows.
func adoptLoginPath(ctx context.Context, logger *log.Logger) {
	shell := os.Getenv("SHELL")
	if shell == "" || runtime.GOOS == "windows" || term.IsTerminal(int(os.Stdin.Fd())) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	path, err := loginpath.Merged(ctx, shell, os.Getenv("PATH"))
	if err == nil {
		err = os.Setenv("PATH", path)
	}
	if err != nil {
		logger.Printf("Going on without your shell's PATH: %v", err)
	}
}

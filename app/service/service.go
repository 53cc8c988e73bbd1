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

// Run serves until ctx ends or the user quits. Call it on the main thread.
func Run(ctx context.Context, options Options) (err error) {
	lock := flock.New(options.Dir.Runtime("service.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return datadir.Explain(err)
	} else if !locked {
		return fmt.Errorf("%w for %s; `osagent toggle` shows it", ErrRunning, options.Dir)
	}
	defer lock.Close()
	logger := log.New(options.Log, "", 0)
	adoptLoginPath(ctx, logger)
	if err := options.Reach.prepareAccessKey(options.Dir); err != nil {
		return err
	}
	e, err := engine.Open(options.Dir, engine.Options{Origin: "gateway", ShowsArtifacts: true, Overrides: options.Overrides})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	listeners, err := options.Reach.listen()
	if err != nil {
		return err
	}

	ctx, quit := context.WithCancel(ctx)
	defer quit()
	desk := newDesktop(ctx, e, options.Dir, logger, quit)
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
	defer server.Close()
	for _, listener := range listeners {
		go func() {
			_ = server.Serve(listener)
			quit()
		}()
	}
	if err := address.Publish(options.Dir.Gateway()); err != nil {
		return datadir.Explain(err)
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
	desk.run(ctx, options.Show)
	return nil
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

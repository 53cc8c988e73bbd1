package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"osagent/internal/proc"
)

// Options says how to start a browser.
type Options struct {
	// Profile is its folder.
	Profile string
	// Proxy is the address of the HTTP proxy that takes all its traffic. Without one it has no network.
	Proxy   string
	Visible bool
}

// Browser is a running one, which is driven over a pipe that no other program can reach.
type Browser struct {
	*chromedp.Browser
	// Context is the parent of its tabs' contexts. It ends when the browser does.
	Context context.Context
	end     context.CancelFunc
	tree    *proc.Tree
}

func (o Options) arguments(root bool) []string {
	arguments := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + o.Profile, "--no-startup-window", "--window-size=1280,900",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--disable-extensions",
		"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,Prerender2,BackForwardCache,HttpsUpgrades",
		"--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-popup-blocking", "--deny-permission-prompts", "--disable-auto-reload",
		// The keyring would ask for its password, with nobody there.
		"--password-store=basic", "--use-mock-keychain",
		// Nothing goes round the proxy: not loopback, a name's lookup, QUIC or WebRTC.
		"--proxy-server=" + cmp.Or(o.Proxy, "offline.invalid:1"), "--proxy-bypass-list=<-loopback>", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
	if !o.Visible {
		arguments = append(arguments, "--headless", "--disable-gpu", "--mute-audio")
	}
	if root { // it refuses to start otherwise
		arguments = append(arguments, "--no-sandbox")
	}
	return arguments
}

// Launch starts the browser, with no tab. ctx bounds only the start.
func (p Place) Launch(ctx context.Context, options Options) (*Browser, error) {
	program, err := p.Find()
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(options.Profile, "osagent.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(program, options.arguments(os.Geteuid() == 0)...)
	cmd.Stderr = log
	tree, pipe, err := start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	life, end := context.WithCancel(context.Background())
	context.AfterFunc(life, func() { _ = pipe.Close() })
	go func() {
		<-tree.Done()
		end()
	}()
	b, quiet := &Browser{tree: tree, end: end}, func(string, ...any) {}
	if b.Browser, err = chromedp.NewBrowserTransport(life, pipe, chromedp.WithBrowserLogf(quiet), chromedp.WithBrowserErrorf(quiet)); err == nil {
		b.Context, _ = chromedp.NewAllocatorContext(life, running{b.Browser})
		ctx, cancel := b.Within(ctx, time.Minute)
		defer cancel()
		_, err = cdp.Call(ctx, b, browser.GetVersion, cdp.Empty{})
	}
	if err != nil {
		tree.Kill()
		said, _ := os.ReadFile(log.Name())
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s did not start; set browser.path to another. It said: %.400s", program, cmp.Or(strings.TrimSpace(string(said)), err.Error())))
	}
	return b, nil
}

func start(cmd *exec.Cmd) (*proc.Tree, *chromedp.PipeConn, error) {
	itsInput, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer itsInput.Close()
	replies, itsOutput, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, commands.Close())
	}
	defer itsOutput.Close()
	pipe := chromedp.NewPipeConn(replies, commands)
	input, inputErr := proc.Inherit(cmd, itsInput)
	output, outputErr := proc.Inherit(cmd, itsOutput)
	if runtime.GOOS == "windows" { // elsewhere they are always 3 and 4
		cmd.Args = append(cmd.Args, "--remote-debugging-io-pipes="+input+","+output)
	}
	var tree *proc.Tree
	if err = errors.Join(inputErr, outputErr); err == nil {
		tree, err = proc.Start(cmd, false)
	}
	if err != nil {
		return nil, nil, errors.Join(err, pipe.Close())
	}
	return tree, pipe, nil
}

// Within returns a context that also ends after a time, or with the browser.
func (b *Browser) Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	stop := context.AfterFunc(b.Context, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// Quit lets the browser save its profile, and then kills what is left of it.
func (b *Browser) Quit() {
	ctx, cancel := b.Within(context.Background(), 5*time.Second)
	defer cancel()
	_, _ = cdp.Call(ctx, b, browser.Close, cdp.Empty{}) // it may exit before it answers
	b.end()                                             // it waits for the pipe to close
	select {
	case <-b.tree.Done():
	case <-time.After(20 * time.Second):
	}
	b.Kill()
}

// Kill ends the browser at once.
func (b *Browser) Kill() {
	b.end()
	b.tree.Kill()
}

// running hands chromedp a browser that we started.
type running struct{ browser *chromedp.Browser }

func (r running) Allocate(context.Context, ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return r.browser, nil
}
func (running) Wait()          {}
func (running) Attaches() bool { return true }

// Discard deletes a profile, and the folder for its socket that a killed browser leaves among the temporary files.
func Discard(profile string) error {
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		for _, left := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
			_ = os.Remove(left)
		}
	}
	return os.RemoveAll(profile)
}

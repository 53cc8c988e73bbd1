package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"osagent/backend/internal/config"
	"osagent/backend/internal/desktop"
	"osagent/internal/display"
	"osagent/internal/prose"
)

const signInLimit = 10 * time.Minute

var errCancelled = errors.New("the sign-in was cancelled")

// signIn is one that waits for the user.
type signIn struct {
	address string
	cancel  context.CancelCauseFunc
	over    chan struct{}
}

// SignIn opens the server's sign-in page, waits for the user, and starts the server anew.
// It also gives the page's address to show, for where no browser opens.
func (p *Pool) SignIn(ctx context.Context, name string, show func(address string)) error {
	e, err := p.findUsable(name)
	if err != nil {
		return err
	} else if e.URL == "" {
		return errors.New("only a server with a url has a sign-in; this one takes its keys in env")
	}
	if e.record.read().Locked == nil { // its refusal says where to sign in, and for what
		_ = p.Restart(ctx, name)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(signInLimit, func() { cancel(errors.New("nobody signed in within 10 minutes")) }).Stop()
	defer context.AfterFunc(e.ctx, func() { cancel(errCancelled) })()
	mine := &signIn{cancel: cancel, over: make(chan struct{})}
	e.replaceSignIn(mine)
	setAddress := func(address string) {
		e.mutex.Lock()
		mine.address = address
		e.mutex.Unlock()
		p.options.Changed()
	}
	err = e.authorise(ctx, func(address string) {
		setAddress(address)
		show(address)
		p.options.Browse(address)
	})
	setAddress("")
	close(mine.over)
	if err != nil {
		return cmp.Or(context.Cause(ctx), errors.New("the sign-in failed: "+e.log.redact(err.Error())))
	}
	e.log.note("Signed in")
	return p.Restart(ctx, name)
}

// replaceSignIn ends the one that waits, which may hold the callback's port.
func (s *server) replaceSignIn(next *signIn) (wasWaiting bool) {
	s.mutex.Lock()
	earlier := s.signing
	s.signing = next
	s.mutex.Unlock()
	if wasWaiting = earlier != nil && !closed(earlier.over); wasWaiting {
		earlier.cancel(errCancelled)
		<-earlier.over
	}
	return wasWaiting
}

// SignOut cancels a sign-in that waits. Otherwise it forgets the saved one, and the tools that were listed under it.
func (p *Pool) SignOut(ctx context.Context, name string) error {
	e, err := p.find(name)
	if err != nil {
		return err
	}
	defer p.options.Changed()
	if e.replaceSignIn(nil) {
		return nil
	} else if !e.account().exists() {
		return errors.New("you are not signed in to it")
	}
	e.halt()
	e.record.change(func(r *record) { *r = record{Key: r.Key, Locked: &lockedError{}} })
	return e.account().forget(ctx)
}

// authorise runs the authorisation code flow, and saves what it gives.
func (s *server) authorise(ctx context.Context, show func(address string)) error {
	launch, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", launch.OAuth.CallbackPort))
	if err != nil {
		return fmt.Errorf("cannot listen for the browser's return: %w", err)
	}
	defer listener.Close()
	account, resource := s.account(), ""
	earlier, _ := account.load(ctx) // only for its scopes
	settings := oauthClient(launch.OAuth, "http://"+listener.Addr().String()+"/callback")
	settings.ScopeFilter = func(wanted []string) []string {
		if len(launch.OAuth.Scopes) > 0 {
			return launch.OAuth.Scopes
		}
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier.Scopes, wanted))))
	}
	settings.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		page, err := url.Parse(args.URL)
		if err != nil || page.Scheme != "https" && page.Scheme != "http" {
			return nil, errors.New("its sign-in page is not a web address")
		}
		resource = page.Query().Get("resource")
		return awaitCallback(ctx, listener, page.Query().Get("state"), func() { show(page.String()) })
	}
	settings.NewTokenSource = func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		return oauth2.StaticTokenSource(token), account.save(ctx, grant{
			ClientID: client.ClientID, ClientSecret: client.ClientSecret, TokenURL: client.Endpoint.TokenURL, AuthStyle: client.Endpoint.AuthStyle,
			Resource: resource, Scopes: client.Scopes, Token: *token,
		})
	}
	handler, err := auth.NewAuthorizationCodeHandler(settings)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, launch.URL, nil)
	if err != nil {
		return plainly(err)
	}
	refusal := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{}, Body: http.NoBody}
	if locked := s.record.read().Locked; locked != nil {
		refusal.Header["Www-Authenticate"] = locked.Challenges
	}
	if err = handler.Authorize(ctx, request, refusal); err != nil && resource == "" && launch.OAuth.ClientID == "" {
		return fmt.Errorf("%w. If its maker gave you a client id, set oauth.clientId; if a key, put it in headers", plainly(err))
	}
	return plainly(err)
}

func oauthClient(registered config.MCPOAuth, callback string) *auth.AuthorizationCodeHandlerConfig {
	settings := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: callback, RequestRefreshToken: true, AcceptUnadvertisedIss: true, Client: &http.Client{Timeout: oauthLimit},
	}
	if registered.ClientID == "" {
		settings.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "OSagent", RedirectURIs: []string{callback}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return settings
	}
	settings.PreregisteredClient = &oauthex.ClientCredentials{ClientID: registered.ClientID}
	if registered.ClientSecret != "" {
		settings.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: registered.ClientSecret}
	}
	return settings
}

// awaitCallback goes on waiting after a request with another state, such as one from an old tab.
func awaitCallback(ctx context.Context, listener net.Listener, state string, ready func()) (*auth.AuthorizationResult, error) {
	answers := make(chan url.Values, 1)
	callback := &http.Server{ReadHeaderTimeout: oauthLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		if r.URL.Path != "/callback" || answer.Get("state") != state {
			http.Error(w, "This is not the sign-in that OSagent is waiting for.", http.StatusBadRequest)
			return
		}
		select {
		case answers <- answer:
		default:
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "You can close this page and go back to OSagent.\n")
	})}
	go func() { _ = callback.Serve(listener) }()
	defer func() {
		sent, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		_ = callback.Shutdown(sent)
		_ = callback.Close()
	}()
	ready()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, errors.New(prose.Clip(cmp.Or(answer.Get("error_description"), answer.Get("error"), "the page gave no code"), 300))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: state, Iss: answer.Get("iss")}, nil
	}
}

// Browse opens a page in the user's browser, if there is a screen. It does not wait, and tells of no failure: the address is shown as well.
func Browse(address string) {
	if display.Present() {
		go func() { _ = desktop.OpenURL(context.Background(), address) }()
	}
}

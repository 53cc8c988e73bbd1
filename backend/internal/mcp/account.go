package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"osagent/backend/internal/secrets"
)

const oauthLimit = 30 * time.Second

// grant is a sign-in, with all that it takes to refresh it.
type grant struct {
	ClientID     string           `json:"clientId"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	TokenURL     string           `json:"tokenUrl"`
	AuthStyle    oauth2.AuthStyle `json:"authStyle"`
	Resource     string           `json:"resource"`
	Scopes       []string         `json:"scopes,omitempty"`
	Token        oauth2.Token     `json:"token"`
}

// account is a server's sign-in, kept among the secrets. Its name holds the address, so that no other gets the token.
type account struct {
	store secrets.Store
	name  string
	log   *logFile

	mutex sync.Mutex
	// held spares the keyring a visit for each request.
	held oauth2.Token
}

func (s *server) account() *account {
	return &account{store: s.pool.secrets, name: "mcp sign-in " + digest(s.name, s.launch.URL), log: s.log}
}

func (a *account) exists() bool { return a.store.Where(a.name) != secrets.Nowhere }

// load returns an empty grant if there is none.
func (a *account) load(ctx context.Context) (saved grant, err error) {
	text, err := a.store.Get(ctx, a.name)
	if json.Unmarshal([]byte(text), &saved) != nil {
		return grant{}, err
	}
	return saved, nil
}

func (a *account) save(ctx context.Context, next grant) error {
	data, err := json.Marshal(next)
	if err == nil {
		_, err = a.store.Set(ctx, a.name, string(data))
	}
	return err
}

func (a *account) forget(ctx context.Context) error {
	_, err := a.store.Set(ctx, a.name, "")
	return err
}

// token returns an access token other than the one that was refused, or "" without a sign-in.
func (a *account) token(ctx context.Context, refused string) (string, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	good := func(token oauth2.Token) bool { return token.Valid() && token.AccessToken != refused }
	if !a.exists() { // another process may have signed out
		return "", nil
	} else if good(a.held) {
		return a.held.AccessToken, nil
	}
	// A refresh token may work only once. So processes take turns, and nothing stops us before the next is saved.
	lock := flock.New(a.store.Dir.Runtime("mcp-sign-in.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	saved, err := a.load(ctx)
	if err == nil && !good(saved.Token) {
		saved, err = a.refresh(context.WithoutCancel(ctx), saved)
	}
	if err != nil {
		return "", err
	}
	a.held = saved.Token
	a.log.hide(a.held.AccessToken)
	return a.held.AccessToken, nil
}

// refresh returns an empty grant if the sign-in has run out. An outage leaves it as it is.
func (a *account) refresh(ctx context.Context, saved grant) (grant, error) {
	if saved.Token.RefreshToken == "" {
		return grant{}, a.forget(ctx)
	}
	// Unlike oauth2.Config, this can name the resource, as the protocol requires.
	request := clientcredentials.Config{
		ClientID: saved.ClientID, ClientSecret: saved.ClientSecret, TokenURL: saved.TokenURL, AuthStyle: saved.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {saved.Token.RefreshToken}, "resource": {saved.Resource}},
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: oauthLimit}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if status := refusal.Response.StatusCode; status <= http.StatusUnauthorized {
			return grant{}, a.forget(ctx)
		}
		err = errors.New(refusal.Response.Status)
	}
	if err != nil {
		return grant{}, fmt.Errorf("the sign-in could not be renewed just now: %w", plainly(err))
	}
	saved.Token = *token
	return saved, a.save(ctx, saved)
}

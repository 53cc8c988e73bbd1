// Package secrets keeps API keys in the system's keyring or, without one, in a file
// that only the user can read.
package secrets

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/gofrs/flock"
	"github.com/zalando/go-keyring"

	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// Place says where a secret is kept.
type Place string

// The places. Nowhere means that there is no such secret.
const (
	Nowhere Place = ""
	Keyring Place = "keyring"
	File    Place = "file"
)

// Store holds one data folder's secrets, by name. Its file lists them all, so the keyring,
// which may ask for a password, is opened only for a secret that is really in it.
type Store struct{ Dir datadir.Dir }

// entry has either the secret, or its account in the keyring.
type entry struct {
	Value   string `json:"value,omitempty"`
	Account string `json:"account,omitempty"`
}

func (e entry) place() Place {
	switch {
	case e.Account != "":
		return Keyring
	case e.Value != "":
		return File
	}
	return Nowhere
}

func (s Store) read() (map[string]entry, error) {
	entries := map[string]entry{}
	data, err := os.ReadFile(s.Dir.Secrets())
	if errors.Is(err, fs.ErrNotExist) {
		return entries, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &entries) != nil || entries == nil { // whose error could quote a key
		return nil, fmt.Errorf("%s is damaged; move it away and enter your keys again", s.Dir.Secrets())
	}
	return entries, nil
}

// Where says where a secret is, without opening the keyring.
func (s Store) Where(name string) Place {
	entries, _ := s.read() // Get reports a damaged file
	return entries[name].place()
}

// Names lists the secrets, without opening the keyring.
func (s Store) Names() []string {
	entries, _ := s.read() // Get reports a damaged file
	return slices.Sorted(maps.Keys(entries))
}

// InFile returns the secrets that are not in the keyring.
func (s Store) InFile() (values []string) {
	entries, _ := s.read() // Get reports a damaged file
	for _, found := range entries {
		values = append(values, found.Value)
	}
	return values
}

// Get returns "" if there is no such secret.
func (s Store) Get(ctx context.Context, name string) (string, error) {
	entries, err := s.read()
	if found := entries[name]; err != nil || found.Account == "" {
		return found.Value, err
	}
	value, err := keyringGet(ctx, entries[name].Account)
	if err != nil {
		return "", fmt.Errorf("the key is in the system's keyring, which did not give it (%w); unlock the keyring, enter the key again, or set OSAGENT_API_KEY", err)
	}
	return value, nil
}

// Set replaces a secret. "" deletes it.
func (s Store) Set(ctx context.Context, name, value string) (Place, error) {
	next := entry{Value: value}
	if account := name + " " + rand.Text()[:8]; value != "" && keyringSet(ctx, account, value) == nil {
		next = entry{Account: account} // new each time, so that data folders never share one
	}
	previous, err := s.replace(name, next)
	if err != nil {
		previous = next
	}
	if previous.Account != "" {
		_ = keyringDelete(ctx, previous.Account) // nothing leads to it any more
	}
	return next.place(), err
}

// EmptyKeyring deletes from the keyring all that the file lists there.
func (s Store) EmptyKeyring(ctx context.Context) error {
	entries, _ := s.read() // a damaged file leads to none
	for _, found := range entries {
		if found.Account == "" {
			continue
		} else if err := keyringDelete(ctx, found.Account); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return fmt.Errorf("cannot delete your keys from the system's keyring (%w); unlock it and try again, or delete %s to leave them there", err, s.Dir.Secrets())
		}
	}
	return nil
}

func (s Store) replace(name string, next entry) (previous entry, err error) {
	lock := flock.New(s.Dir.Runtime("secrets.lock"))
	if err := lock.Lock(); err != nil {
		return previous, err
	}
	defer lock.Close()
	entries, err := s.read()
	if previous = entries[name]; err != nil || previous == next {
		return previous, err
	}
	if entries[name] = next; next.place() == Nowhere {
		delete(entries, name)
	}
	data, err := json.MarshalIndent(entries, "", "  ")
	if err != nil {
		return previous, err
	}
	return previous, atomicfile.Write(s.Dir.Secrets(), data, 0o600)
}

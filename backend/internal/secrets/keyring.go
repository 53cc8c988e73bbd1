package secrets

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "OSagent"
	// patience leaves time to type the keyring's password.
	patience = time.Minute
)

// unavailable says why the keyring should not be tried. Without a session bus, the D-Bus
// library would start one of its own.
func unavailable(system string, getenv func(string) string) error {
	if getenv("OSAGENT_KEYRING") == "off" {
		return errors.New("OSAGENT_KEYRING is off")
	}
	if system == "darwin" || system == "windows" || getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return nil
	}
	if folder := getenv("XDG_RUNTIME_DIR"); folder != "" {
		if _, err := os.Stat(filepath.Join(folder, "bus")); err == nil {
			return nil
		}
	}
	return errors.New("there is no desktop session here")
}

// ask stops waiting for a keyring whose prompt nobody answers.
func ask(ctx context.Context, do func() (string, error)) (string, error) {
	if err := unavailable(runtime.GOOS, os.Getenv); err != nil {
		return "", err
	}
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		value, err := do()
		answered <- answer{value, err}
	}()
	select {
	case got := <-answered:
		return got.value, got.err
	case <-time.After(patience):
		return "", errors.New("it stayed locked")
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func keyringGet(ctx context.Context, account string) (string, error) {
	return ask(ctx, func() (string, error) { return keyring.Get(service, account) })
}

func keyringSet(ctx context.Context, account, value string) error {
	_, err := ask(ctx, func() (string, error) { return "", keyring.Set(service, account, value) })
	return err
}

func keyringDelete(ctx context.Context, account string) error {
	_, err := ask(ctx, func() (string, error) { return "", keyring.Delete(service, account) })
	return err
}

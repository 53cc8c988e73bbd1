// Package datadir names the files in OSagent's data folder.
package datadir

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/internal/atomicfile"
)

// Variable is the environment variable that moves the data folder.
const Variable = "OSAGENT_HOME"

// DefaultName is the data folder's name inside the home folder.
const DefaultName = ".osagent"

// Dir is the data folder, as an absolute path without symbolic links.
type Dir string

// Named returns the data folder's full path as the user spells it, which may lead through links.
func Named() (string, error) {
	if path := os.Getenv(Variable); path != "" {
		return filepath.Abs(path)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your home folder (%w); set %s to a folder for OSagent's data", err, Variable)
	}
	return filepath.Join(home, DefaultName), nil
}

// Open finds the data folder, and creates it if it is new.
func Open() (Dir, error) {
	path, err := Named()
	if err != nil {
		return "", err
	}
	return At(path)
}

// At uses path as the data folder, and creates it if it is new.
func At(path string) (Dir, error) {
	path, err := filepath.Abs(path)
	for _, folder := range []string{".run", ".models"} {
		if err == nil {
			err = os.MkdirAll(filepath.Join(path, folder), 0o700)
		}
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", ExplainFull(fmt.Errorf("cannot use the data folder (%w); set %s to a folder you can write to", err, Variable))
	}
	return Dir(path), nil
}

func (d Dir) join(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}

// Config is the settings file.
func (d Dir) Config() string { return d.join("config.json") }

// Secrets lists the saved keys, and holds those that no keyring took.
func (d Dir) Secrets() string { return d.join(".secrets.json") }

// AccessKey holds the key with which a browser signs in, once one has been made.
func (d Dir) AccessKey() string { return d.join(".access-key") }

// Database holds the chats.
func (d Dir) Database() string { return d.join(".osagent.db") }

// Models holds GGUF files.
func (d Dir) Models() string { return d.join(".models") }

// Llama holds a llama.cpp installation.
func (d Dir) Llama() string { return d.join(".llama") }

// Browser holds a downloaded browser, and the profiles that are kept.
func (d Dir) Browser() string { return d.join(".browser") }

// Session holds one chat's own files.
func (d Dir) Session(chatID string) string { return d.join("sessions", chatID) }

// Uploads holds pasted files that no message has attached yet.
func (d Dir) Uploads() string { return d.join(".uploads") }

// Undo holds the checkpoints and their history.
func (d Dir) Undo() string { return d.join(".undo") }

// Traces holds a file of JSON lines for each chat.
func (d Dir) Traces() string { return d.join(".traces") }

// Prices is what was last fetched from models.dev.
func (d Dir) Prices() string { return d.join(".prices.json") }

// Cache holds what can be made again.
func (d Dir) Cache() string { return d.join(".cache") }

// Skills holds a folder for each skill.
func (d Dir) Skills() string { return d.join("skills") }

// Shared lists the folders that the model may read in every chat.
func (d Dir) Shared() []string { return []string{d.join("memory"), d.Skills()} }

// Runtime names a lock, log or other file that matters only while a process runs.
func (d Dir) Runtime(name string) string { return d.join(".run", name) }

// ServiceLock is held by the service for as long as its process lives.
func (d Dir) ServiceLock() string { return d.Runtime("service.lock") }

// GatewayPort is the one that the service takes if it is free.
const GatewayPort = 18780

// Gateway holds the service's Address while it runs.
func (d Dir) Gateway() string { return d.join(".gateway.json") }

// Address is how to reach one of our servers.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Publish writes the address, atomically, to a file that only the user can read.
func (a Address) Publish(path string) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// ReadAddress reads a published address. A killed server leaves a stale one.
func ReadAddress(path string) (Address, error) {
	var address Address
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &address)
	}
	return address, err
}

// HasService reports whether something listens at the service's published address.
func (d Dir) HasService() bool {
	address, err := ReadAddress(d.Gateway())
	if err != nil {
		return false
	}
	connection, err := net.DialTimeout("tcp", strings.TrimPrefix(address.URL, "http://"), time.Second)
	return err == nil && connection.Close() == nil
}

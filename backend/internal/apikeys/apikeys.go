// Package apikeys keeps the keys to the HTTP API, as hashes, and which chats each has made.
package apikeys

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"

	"osagent/backend/internal/agents"
	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
)

const (
	prefix           = "osa_"
	defaultPerMinute = 600
	mostPerMinute    = 60_000
	longestName      = 64
	mostKeys         = 1000
)

// ErrNoKey means that it never existed, or has been revoked.
var ErrNoKey = fault.New(fault.Missing, "there is no such key")

// Book is the tables.
type Book struct {
	DB *gorm.DB
	// Workspace and Agent check a name, and return it as chats hold it.
	Workspace, Agent func(string) (string, error)
	// Changed is called after a key is made or revoked, or its last use is noted.
	Changed func()
}

type row struct {
	ID                                 int
	Name, Hash, Hint, Agent, Workspace string
	Approves                           bool
	PerMinute                          int
	CreatedMs, UsedMs                  int64
}

func (row) TableName() string { return "api_keys" }

func (r row) key() protocol.Key {
	key := protocol.Key{
		ID: r.ID, Hint: r.Hint, Created: time.UnixMilli(r.CreatedMs).UTC(),
		KeyRequest: protocol.KeyRequest{Name: r.Name, Agent: r.Agent, Workspace: r.Workspace, Approves: r.Approves, PerMinute: r.PerMinute},
	}
	if r.UsedMs > 0 {
		key.Used = time.UnixMilli(r.UsedMs).UTC()
	}
	return key
}

// hash needs no salt or stretching, since a secret is 256 random bits.
func hash(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Add makes a key, and returns it with its secret.
func (b Book) Add(request protocol.KeyRequest) (_ protocol.Key, err error) {
	if request.Workspace, err = b.Workspace(request.Workspace); err != nil {
		return protocol.Key{}, err
	}
	if request.Agent != "" { // which stands for any
		known, err := b.Agent(request.Agent)
		if err != nil {
			return protocol.Key{}, err
		}
		request.Agent = cmp.Or(known, agents.Default)
	}
	name := strings.TrimSpace(request.Name)
	if _, err := strconv.Atoi(name); err == nil || name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsFunc(name, unicode.IsControl) {
		return protocol.Key{}, fmt.Errorf("name the key after what will use it: one line of up to %d characters, and not a number", longestName)
	}
	if request.PerMinute < 0 || request.PerMinute > mostPerMinute {
		return protocol.Key{}, fmt.Errorf("a key may make from 1 to %d requests a minute", mostPerMinute)
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random) // it never fails
	secret := prefix + strings.ToLower(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(random))
	added := row{
		Name: name, Hash: hash(secret), Hint: secret[:len(prefix)+4], Agent: request.Agent, Workspace: request.Workspace, Approves: request.Approves,
		PerMinute: cmp.Or(request.PerMinute, defaultPerMinute), CreatedMs: time.Now().UnixMilli(),
	}
	err = b.DB.Transaction(func(tx *gorm.DB) error {
		var count struct{ Keys, Namesakes int }
		switch err := tx.Raw("SELECT count(*) AS keys, count(*) FILTER (WHERE name = ?) AS namesakes FROM api_keys", name).Scan(&count).Error; {
		case err != nil:
			return err
		case count.Namesakes > 0:
			return fmt.Errorf("there is a key named %q already; revoke it, or choose another name", name)
		case count.Keys >= mostKeys:
			return fmt.Errorf("there are %d keys already; revoke some", mostKeys)
		}
		return tx.Create(&added).Error
	})
	if err != nil {
		return protocol.Key{}, err
	}
	b.Changed()
	key := added.key()
	key.Secret = secret
	return key, nil
}

// List returns them all, the oldest first.
func (b Book) List() ([]protocol.Key, error) {
	var rows []row
	err := b.DB.Order("id").Find(&rows).Error
	keys := make([]protocol.Key, len(rows))
	for i, r := range rows {
		keys[i] = r.key()
	}
	return keys, err
}

// Revoke deletes a key, given its number or its name. Its chats stay.
func (b Book) Revoke(key string) error {
	id, _ := strconv.Atoi(key) // none is 0
	deleted := b.DB.Where("id = ? OR name = ?", id, strings.TrimSpace(key)).Delete(&row{})
	if deleted.RowsAffected == 0 {
		return cmp.Or(deleted.Error, fmt.Errorf("%w as %q", ErrNoKey, key))
	}
	b.Changed()
	return nil
}

// Use returns the key with this secret, and notes that it was used.
func (b Book) Use(secret string) (protocol.Key, error) {
	var found row
	if err := b.DB.Where("hash = ?", hash(secret)).Limit(1).Find(&found).Error; err != nil || found.ID == 0 {
		return protocol.Key{}, cmp.Or(err, ErrNoKey)
	}
	if time.Since(time.UnixMilli(found.UsedMs)) > time.Minute {
		b.DB.Model(&found).Update("used_ms", time.Now().UnixMilli()) // not worth failing a request for
		b.Changed()
	}
	return found.key(), nil
}

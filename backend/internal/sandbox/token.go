package sandbox

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const tokenLimits = "Commands can read all your files, credentials included, reach the network and your other programs, and write to folders that are open to everyone."

// capabilityLife is how long an unused entry stays in a file's permissions. Adding
// or removing one rewrites those of every file below, so neither is done lightly.
const capabilityLife = 30 * 24 * time.Hour

// capability is a made-up identity that allows, or denies, writing at and below one
// path. No account has it, so it matters only to a token that is restricted to it.
type capability struct {
	path, sid string
	deny      bool
}

// permissions edits the access lists of files.
type permissions interface {
	// has reports whether the path's own list names the capability.
	has(capability) bool
	add(capability) error
	remove(capability) error
}

// capabilities returns what a command's token holds. Each denial has an identity
// of its own, so an approval lifts it by leaving it out, with no list to edit.
func (v View) capabilities() []capability {
	var held []capability
	list := v.rules.existing()
	for _, r := range list {
		deny := r.guard || r.access == hidden && list.match(filepath.Dir(r.path)).access == writable
		// A denial is inherited, and would outweigh the rights of the chat's own folders.
		if deny && slices.ContainsFunc(list, func(inner rule) bool {
			return inner.access == writable && inner.path != r.path && Within(inner.path, r.path)
		}) {
			held = append(held, v.denialsAround(list, r.path)...)
		} else if deny || r.access == writable && list.match(r.path).access == writable {
			held = append(held, v.capability(r.path, deny))
		}
	}
	return held
}

func (v View) denialsAround(list rules, folder string) []capability {
	var held []capability
	for _, path := range list.cover(folder, func(a access) bool { return a != writable }) {
		held = append(held, v.capability(path, true))
	}
	return held
}

func (v View) capability(path string, deny bool) capability {
	sum := sha256.Sum256(fmt.Append(nil, v.policy.Data, "\x00", strings.ToLower(path), "\x00", deny))
	sid := "S-1-5-21"
	for part := range slices.Chunk(sum[:16], 4) {
		sid += fmt.Sprint("-", binary.LittleEndian.Uint32(part))
	}
	return capability{path: path, sid: sid, deny: deny}
}

// ledger is a folder with a file for each capability that was added, named by its
// identity and holding its path. The file's time is the last use.
type ledger string

// install adds the capabilities that are missing, and removes one that has gone unused.
func (l ledger) install(held []capability, system permissions, now time.Time) error {
	if err := os.MkdirAll(string(l), 0o700); err != nil {
		return err
	}
	for _, c := range held {
		record := filepath.Join(string(l), c.sid)
		if info, err := os.Stat(record); err != nil || now.Sub(info.ModTime()) > capabilityLife || !system.has(c) {
			// Recorded as long unused, so that one cut short is either done again or removed.
			err := errors.Join(os.WriteFile(record, []byte(c.path), 0o600), os.Chtimes(record, now, now.Add(-2*capabilityLife)))
			if err == nil {
				err = system.add(c)
			}
			if err != nil {
				return fmt.Errorf("cannot set the sandbox's permissions on %s (%w); use a folder that you own", c.path, err)
			}
		}
		if err := os.Chtimes(record, now, now); err != nil {
			return err
		}
	}
	l.removeUnused(system, now)
	return nil
}

// removeUnused clears the records of paths that are gone, and at most one that is still there.
func (l ledger) removeUnused(system permissions, now time.Time) {
	entries, _ := os.ReadDir(string(l))
	for _, entry := range entries {
		record := filepath.Join(string(l), entry.Name())
		if info, err := entry.Info(); err != nil || now.Sub(info.ModTime()) <= capabilityLife {
			continue
		}
		path, _ := os.ReadFile(record)
		if _, err := os.Stat(string(path)); err != nil {
			_ = os.Remove(record)
		} else if system.remove(capability{path: string(path), sid: entry.Name()}) == nil {
			_ = os.Remove(record)
			return
		}
	}
}

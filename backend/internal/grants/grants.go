// Package grants keeps the permissions that the user has given for a chat, or for good.
package grants

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// ErrNoGrant means there is no such grant.
var ErrNoGrant = fault.New(fault.Missing, "there is no such grant")

// Book is the grants table. The two databases differ only when chats are not saved.
type Book struct {
	Chats, Lasting *gorm.DB
	// Standing, for an automation's chat, returns that automation's grants. It is they that "always" adds to.
	Standing func() ([]protocol.Permission, error)
	// Isolated means that what is allowed for all chats does not hold.
	Isolated bool
}

type row struct {
	ID              int
	ChatID          *string
	Kind            protocol.PermissionKind
	Subject, Folder string
	Source          int
	TimeMs          int64
	Title           string `gorm:"->"`
}

func (row) TableName() string { return "grants" }

func (r row) grant() protocol.Grant {
	permission := protocol.Permission{Kind: r.Kind, Subject: r.Subject, Folder: r.Folder}
	grant := protocol.Grant{ID: r.ID, ChatTitle: r.Title, Permission: permission, Description: Describe(permission), Time: time.UnixMilli(r.TimeMs).UTC()}
	if r.ChatID != nil {
		grant.Chat = *r.ChatID
	}
	return grant
}

func find(query *gorm.DB) (Set, error) {
	var rows []row
	err := query.Order("grants.id").Find(&rows).Error
	set := make(Set, len(rows))
	for i, r := range rows {
		set[i] = r.grant()
	}
	return set, err
}

// heldBy returns a chat's or, given nil, the lasting ones. Every call asks, and most often there are none.
func heldBy(db *gorm.DB, chat *string) (Set, error) {
	var some bool
	if err := db.ConnPool.QueryRowContext(db.Statement.Context, "SELECT EXISTS (SELECT 1 FROM grants WHERE chat_id IS ?)", chat).Scan(&some); err != nil || !some {
		return nil, err
	}
	return find(db.Where("chat_id IS ?", chat))
}

// For returns the grants that hold in a chat, its own first.
func (b Book) For(chat string) (Set, error) {
	own, err := heldBy(b.Chats, &chat)
	if b.Standing != nil && err == nil {
		var standing []protocol.Permission
		standing, err = b.Standing()
		for _, permission := range standing {
			own = append(own, protocol.Grant{Chat: chat, Permission: permission})
		}
	}
	if b.Isolated {
		return own, err
	}
	lasting, lastingErr := heldBy(b.Lasting, nil)
	return append(own, lasting...), errors.Join(err, lastingErr)
}

// All returns every grant.
func (b Book) All() (Set, error) {
	return find(b.Lasting.Select("grants.*, ifnull(chats.title, '') AS title").Joins("LEFT JOIN chats ON chats.id = chat_id"))
}

// Add grants permissions for a chat or, given "", for all chats. Source is the lasting
// grant that they come from, if any. One that is already held there is not added again.
func (b Book) Add(chat string, source int, permissions ...protocol.Permission) error {
	db, owner := b.Chats, &chat
	if chat == "" {
		db, owner = b.Lasting, nil
	}
	return db.Transaction(func(tx *gorm.DB) error {
		held, err := find(tx.Where("chat_id IS ?", owner))
		for _, permission := range permissions {
			if _, covered := held.Covering(permission); !covered && err == nil {
				err = tx.Create(&row{
					ChatID: owner, Kind: permission.Kind, Subject: permission.Subject, Folder: permission.Folder, Source: source, TimeMs: time.Now().UnixMilli(),
				}).Error
			}
		}
		return err
	})
}

// Revoke removes a grant and those that came from it, and returns them.
func (b Book) Revoke(id int) (revoked Set, err error) {
	err = b.Lasting.Transaction(func(tx *gorm.DB) error {
		const match = "id = @id OR source = @id AND source != 0"
		values := map[string]any{"id": id}
		if revoked, err = find(tx.Where(match, values)); err != nil {
			return err
		} else if len(revoked) == 0 {
			return ErrNoGrant
		}
		return tx.Where(match, values).Delete(&row{}).Error
	})
	return revoked, err
}

// RevokeEverywhere takes one permission from every saved chat, and from those to come.
func (b Book) RevokeEverywhere(permission protocol.Permission) error {
	return b.Lasting.Where("kind = ? AND subject = ?", permission.Kind, permission.Subject).Delete(&row{}).Error
}

// Set is some grants.
type Set []protocol.Grant

// Covering returns the first grant that allows what is wanted.
func (s Set) Covering(wanted protocol.Permission) (protocol.Grant, bool) {
	i := slices.IndexFunc(s, func(grant protocol.Grant) bool {
		held := grant.Permission
		switch {
		case held.Kind != wanted.Kind:
			return false
		case IsPath(held.Kind):
			return sandbox.Within(wanted.Subject, held.Subject)
		}
		return held == wanted || held.Subject == ""
	})
	if i < 0 {
		return protocol.Grant{}, false
	}
	return s[i], true
}

// Apply widens a sandbox by a chat's own grants. A folder that is allowed for all chats
// joins one only when it is needed, so that no chat checkpoints folders it never uses.
func (s Set) Apply(policy sandbox.Policy) sandbox.Policy {
	for _, grant := range s {
		switch permission := grant.Permission; {
		case grant.Chat == "":
		case permission.Kind == protocol.Network && permission.Subject == "":
			policy.Network = true
		case permission.Kind == protocol.ReadFolder:
			policy.Readable = append(slices.Clip(policy.Readable), permission.Subject)
		case permission.Kind == protocol.WriteFolder && sandbox.RealPath(permission.Subject) == permission.Subject: // not since made a link
			policy.Writable = append(slices.Clip(policy.Writable), permission.Subject)
		}
	}
	return policy
}

package channel

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
)

const (
	// codeLetters has 32, of which none looks like another, so a code has 40 bits.
	codeLetters  = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
	codeLength   = 8
	codeLife     = 10 * time.Minute
	mostGuesses  = 10
	mostAccounts = 10
)

func hashOf(code string) string {
	sum := sha256.Sum256([]byte(code))
	return hex.EncodeToString(sum[:])
}

// Pair returns a new code, and ends any earlier one.
func (b Book) Pair(nameOrID string) (protocol.PairingCode, error) {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i := range code {
		code[i] = codeLetters[int(code[i])%len(codeLetters)]
	}
	until := time.Now().Add(codeLife).UTC().Truncate(time.Millisecond)
	err := b.table().Edit(nameOrID, func(tx *gorm.DB, r *channelRow) error {
		r.CodeHash, r.CodeUntilMs, r.WrongGuesses = hashOf(string(code)), until.UnixMilli(), 0
		accounts, err := accountsOf(tx, r.ID)
		if len(accounts) >= mostAccounts {
			return fmt.Errorf("a channel can have %d accounts; unpair one first", mostAccounts)
		}
		return err
	})
	if err != nil {
		return protocol.PairingCode{}, err
	}
	return protocol.PairingCode{Code: string(code[:codeLength/2]) + "-" + string(code[codeLength/2:]), Until: until}, nil
}

// Unpair forgets an account, with what it has sent and is yet to be sent, and stops its run.
func (b Book) Unpair(nameOrID, account string) error {
	found, err := b.Find(nameOrID)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(found.Accounts, func(paired protocol.ChannelAccount) bool { return paired.ID == account })
	if at < 0 {
		return fmt.Errorf("%s has no paired account with the id %q", found.Settings.Name, account)
	}
	defer b.stopChats(found.Accounts[at])
	return b.table().Change(func(tx *gorm.DB) error {
		return tx.Where("channel_id = ? AND user_id = ?", found.ID, account).Delete(&accountRow{}).Error
	})
}

func (r channelRow) pairing() bool {
	return r.CodeHash != "" && r.WrongGuesses < mostGuesses && time.Now().UnixMilli() < r.CodeUntilMs
}

// codeIn returns the code that a message is, however it was typed, or "".
func codeIn(text string) string {
	code := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(strings.Join(strings.Fields(text), "")), "/START"), "/PAIR")
	if code = strings.NewReplacer("-", "", "–", "", "—", "", ".", "").Replace(code); len(code) != codeLength || strings.Trim(code, codeLetters) != "" {
		return ""
	}
	return code
}

// tryCode pairs the sender of the right code, and counts a stranger's wrong one. Account is the sender's, if it has one.
// It reports whether the message has changed the channel, and is then no task.
func tryCode(tx *gorm.DB, service bot.Service, channel string, account accountRow, got bot.Update) (changed bool, err error) {
	code := codeIn(got.Text)
	if code == "" {
		return false, nil
	}
	r, err := take(tx, channel)
	if err != nil || !r.pairing() {
		return false, err
	}
	if subtle.ConstantTimeCompare([]byte(hashOf(code)), []byte(r.CodeHash)) != 1 {
		if account.ID != 0 {
			return false, nil
		}
		return true, tx.Model(&r).Update("wrong_guesses", r.WrongGuesses+1).Error
	}
	if account.ID == 0 {
		account = accountRow{
			ChannelID: channel, UserID: got.UserID, UserName: fmt.Sprintf("%.100s", visible(cmp.Or(got.UserName, got.UserID))),
			Room: got.Room, LastMessage: got.Key, PairedMs: time.Now().UnixMilli(),
		}
		if err := tx.Create(&account).Error; err != nil {
			return false, err
		}
	}
	if err := tx.Create(&inboxRow{AccountID: account.ID, Key: got.Key, ReceivedMs: time.Now().UnixMilli(), Stage: done}).Error; err != nil {
		return false, err
	}
	if err := tx.Model(&r).Update("code_hash", "").Error; err != nil {
		return false, err
	}
	return true, post(tx, service, account.ID, letter{Text: "Paired. " + help})
}

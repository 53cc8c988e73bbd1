package privacy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
)

// The latest request is kept whatever its size.
const (
	mostKept      = 200
	mostKeptBytes = 32 << 20
)

// errNoRequest means that it was never made, or is no longer kept.
var errNoRequest = fault.New(fault.Missing, "there is no such request, or it is no longer kept")

// Recording returns a transport that keeps each request's body before next, which may be nil for the default, sends it.
func (f *Filter) Recording(next http.RoundTripper) http.RoundTripper {
	return recording{f, cmp.Or(next, http.DefaultTransport)}
}

type recording struct {
	*Filter
	next http.RoundTripper
}

func (r recording) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body == nil {
		return r.next.RoundTrip(request)
	}
	body, err := io.ReadAll(request.Body)
	if err = errors.Join(err, request.Body.Close()); err == nil {
		err = r.record(request.URL.String(), string(body))
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was sent, because the privacy filter cannot keep its record: %w", err)
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	return r.next.RoundTrip(request)
}

func (f *Filter) record(url, body string) error {
	hidden := f.legend(body)
	legend, _ := json.Marshal(hidden) // text always encodes
	return f.book.Chats.Transaction(func(tx *gorm.DB) error {
		return errors.Join(
			tx.Exec("INSERT INTO privacy_sent (chat_id, url, time_ms, bytes, hidden, legend, body) VALUES (nullif(?, ''), ?, ?, ?, ?, ?, ?)",
				f.book.Chat, url, time.Now().UnixMilli(), len(body), len(hidden), string(legend), body).Error,
			tx.Exec(`DELETE FROM privacy_sent WHERE id IN (SELECT id FROM
				(SELECT id, row_number() OVER latest AS place, sum(bytes) OVER latest AS total FROM privacy_sent WINDOW latest AS (ORDER BY id DESC))
				WHERE place > ? OR place > 1 AND total > ?)`, mostKept, mostKeptBytes).Error,
		)
	})
}

// Sent lists the requests that are kept, the latest first.
func (b Book) Sent() ([]protocol.SentRequest, error) {
	var rows []struct {
		ID, Bytes, Hidden int
		Chat, Title, URL  string
		TimeMs            int64
	}
	err := b.Chats.Raw(`SELECT sent.id, ifnull(chat_id, '') AS chat, ifnull(title, '') AS title, url, time_ms, bytes, hidden
		FROM privacy_sent AS sent LEFT JOIN chats ON chats.id = chat_id ORDER BY sent.id DESC`).Scan(&rows).Error
	sent := make([]protocol.SentRequest, len(rows))
	for i, row := range rows {
		sent[i] = protocol.SentRequest{ID: row.ID, Chat: row.Chat, ChatTitle: row.Title, URL: row.URL, Time: time.UnixMilli(row.TimeMs).UTC(), Bytes: row.Bytes, Hidden: row.Hidden}
	}
	return sent, err
}

// Request returns the body of one, byte for byte.
func (b Book) Request(id int) (protocol.FilteredText, error) {
	var row struct{ Legend, Body string }
	if err := b.Chats.Raw("SELECT legend, body FROM privacy_sent WHERE id = ?", id).Scan(&row).Error; err != nil || row.Legend == "" {
		return protocol.FilteredText{}, cmp.Or(err, errNoRequest)
	}
	request := protocol.FilteredText{Text: row.Body}
	err := json.Unmarshal([]byte(row.Legend), &request.Hidden)
	return request, err
}

// ClearSent deletes them all.
func (b Book) ClearSent() error { return b.Chats.Exec("DELETE FROM privacy_sent").Error }

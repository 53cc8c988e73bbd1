// Package traffic counts the requests made to models, and keeps an account of the last one.
package traffic

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

// Meter counts in memory, so that a step costs no write. The zero value is ready to use.
type Meter struct {
	mutex   sync.Mutex
	counted protocol.Traffic
}

// Around returns a transport that counts what passes through next, which may be nil for the default.
func (m *Meter) Around(next http.RoundTripper) http.RoundTripper {
	if next == nil {
		next = http.DefaultTransport
	}
	return metered{m, next}
}

type metered struct {
	*Meter
	next http.RoundTripper
}

func (m metered) RoundTrip(request *http.Request) (*http.Response, error) {
	exchange := protocol.Exchange{Time: time.Now(), SentBytes: max(request.ContentLength, 0)}
	response, err := m.next.RoundTrip(request)
	if err != nil {
		m.add(exchange, err)
		return nil, err
	}
	exchange.Status = response.StatusCode
	response.Body = &body{ReadCloser: response.Body, meter: m.Meter, exchange: exchange}
	return response, nil
}

// body ends its exchange when it is closed.
type body struct {
	io.ReadCloser
	meter    *Meter
	exchange protocol.Exchange
	err      error
	closed   sync.Once
}

func (b *body) Read(data []byte) (int, error) {
	n, err := b.ReadCloser.Read(data)
	if b.exchange.ReceivedBytes += int64(n); err != nil && !errors.Is(err, io.EOF) {
		b.err = err
	}
	return n, err
}

func (b *body) Close() error {
	b.closed.Do(func() { b.meter.add(b.exchange, b.err) })
	return b.ReadCloser.Close()
}

func (m *Meter) add(exchange protocol.Exchange, err error) {
	exchange.DurationMs, exchange.Time = time.Since(exchange.Time).Milliseconds(), exchange.Time.UTC()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch {
	case errors.Is(err, context.Canceled) || errors.Is(err, ErrStopped):
		exchange.Problem = "stopped"
	case err != nil:
		exchange.Problem = err.Error()
		m.counted.Failed++
	case exchange.Status != http.StatusOK:
		m.counted.Failed++
	}
	m.counted.Requests++
	m.counted.SentBytes += exchange.SentBytes
	m.counted.ReceivedBytes += exchange.ReceivedBytes
	m.counted.Last = &exchange
}

// ErrStopped is the cause to give for ending a request that has not failed.
var ErrStopped = errors.New("stopped by the user")

// Save adds to the database what has been counted since the last time.
func (m *Meter) Save(db *gorm.DB) error {
	m.mutex.Lock()
	counted := m.counted
	m.counted = protocol.Traffic{}
	m.mutex.Unlock()
	if counted.Last == nil {
		return nil
	}
	last, err := json.Marshal(counted.Last)
	if err != nil {
		return err
	}
	return db.Exec(`INSERT INTO traffic VALUES (1, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		requests = requests + excluded.requests, failed = failed + excluded.failed, last = excluded.last,
		sent_bytes = sent_bytes + excluded.sent_bytes, received_bytes = received_bytes + excluded.received_bytes`,
		counted.Requests, counted.Failed, counted.SentBytes, counted.ReceivedBytes, string(last)).Error
}

// Read returns what all processes have saved.
func Read(db *gorm.DB) (protocol.Traffic, error) {
	var row struct {
		Requests, Failed         int
		SentBytes, ReceivedBytes int64
		Last                     string
	}
	err := db.Raw("SELECT * FROM traffic").Scan(&row).Error
	total := protocol.Traffic{Requests: row.Requests, Failed: row.Failed, SentBytes: row.SentBytes, ReceivedBytes: row.ReceivedBytes}
	if err == nil && row.Last != "" {
		err = json.Unmarshal([]byte(row.Last), &total.Last)
	}
	return total, err
}

package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"

	"osagent/backend/internal/channel/bot"
)

// The gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

const (
	// directMessages is the only intent that is needed: their content, and presses, come without another.
	directMessages = 1 << 12
	// spareSessions are left of the day's thousand, since Discord resets the token of a bot that uses them up.
	spareSessions = 100
	// identifyGap is in seconds.
	identifyGap   = 5
	helloPatience = 30 * time.Second
)

type frame struct {
	Op       int             `json:"op"`
	Data     json.RawMessage `json:"d"`
	Sequence int64           `json:"s,omitempty"`
	Name     string          `json:"t,omitempty"`
}

// session outlasts a connection. Its id is "" if there is none to resume.
type session struct {
	id, address string
	// sequence is that of the last event that has been kept.
	sequence   atomic.Int64
	identified time.Time
	caughtUp   bool
}

// link is one connection.
type link struct {
	*client
	socket *websocket.Conn
	// unanswered is set from a heartbeat until its acknowledgement.
	unanswered atomic.Bool
}

func (c *client) Listen(ctx context.Context, to bot.Listener) error {
	if c.session.id == "" {
		if err := c.prepareSession(ctx); err != nil {
			return err
		}
	}
	l, interval, err := c.dial(ctx)
	if err != nil {
		c.session.id = "" // its address may be gone, and catching up loses nothing
		return err
	}
	defer func() { _ = l.socket.CloseNow() }() // an orderly close would end the session
	if err := l.introduce(ctx); err != nil {
		return err
	}
	events := make(chan frame, 1000)
	var readErr error
	var over bool
	group, together := errgroup.WithContext(ctx)
	group.Go(func() error { return l.beat(together, interval) })
	group.Go(func() error {
		defer close(events)
		over, readErr = l.read(together, events)
		return nil
	})
	group.Go(func() error {
		for event := range events {
			if err := c.handle(together, event, to); err != nil {
				return err
			}
		}
		return readErr
	})
	if err = group.Wait(); over {
		c.session.id = ""
	}
	return err
}

// prepareSession finds the gateway, and waits until a new session is allowed.
func (c *client) prepareSession(ctx context.Context) error {
	if err := bot.Pause(ctx, identifyGap*c.Second-time.Since(c.session.identified)); err != nil {
		return err
	}
	gateway, err := call[struct {
		URL   string
		Limit struct {
			Total, Remaining int
			ResetAfterMs     float64 `json:"reset_after"`
		} `json:"session_start_limit"`
	}](ctx, c, http.MethodGet, "/gateway/bot", bot.Body{})
	if limit := gateway.Limit; err == nil && limit.Total > 0 && limit.Remaining <= spareSessions {
		return bot.Fault{Text: "the bot has nearly used up the connections that Discord allows it in a day", RetryAfter: c.Seconds(limit.ResetAfterMs / 1000)}
	}
	c.session.address = gateway.URL
	return err
}

// dial connects, and returns how often the gateway wants a heartbeat.
func (c *client) dial(ctx context.Context) (*link, time.Duration, error) {
	if strings.HasPrefix(c.Server, "https:") && !strings.HasPrefix(c.session.address, "wss:") {
		return nil, 0, errors.New("the service named a gateway that is not encrypted")
	}
	ctx, cancel := context.WithTimeout(ctx, helloPatience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, strings.TrimSuffix(c.session.address, "/")+"/?v=10&encoding=json", &websocket.DialOptions{HTTPClient: bot.Client()})
	if err != nil {
		return nil, 0, c.Unreachable(err)
	}
	socket.SetReadLimit(bot.MaxReply)
	var hello struct {
		Op int
		D  struct {
			IntervalMs float64 `json:"heartbeat_interval"`
		}
	}
	if err := wsjson.Read(ctx, socket, &hello); err != nil || hello.Op != opHello || hello.D.IntervalMs < 1 {
		_ = socket.CloseNow()
		return nil, 0, errors.New("the gateway did not greet us")
	}
	return &link{client: c, socket: socket}, time.Duration(min(hello.D.IntervalMs, 600_000)) * time.Millisecond, nil
}

func (l *link) write(ctx context.Context, op int, data bot.Body) error {
	ctx, cancel := context.WithTimeout(ctx, helloPatience)
	defer cancel()
	if err := wsjson.Write(ctx, l.socket, frame{Op: op, Data: json.RawMessage(data.Text())}); err != nil {
		return l.Unreachable(err)
	}
	return nil
}

func (l *link) introduce(ctx context.Context) error {
	s := &l.session
	if s.id != "" {
		return l.write(ctx, opResume, bot.JSON(struct {
			Token    string `json:"token"`
			Session  string `json:"session_id"`
			Sequence int64  `json:"seq"`
		}{l.Token, s.id, s.sequence.Load()}))
	}
	s.identified, s.caughtUp = time.Now(), false
	s.sequence.Store(0)
	return l.write(ctx, opIdentify, bot.JSON(struct {
		Token      string            `json:"token"`
		Intents    int               `json:"intents"`
		Properties map[string]string `json:"properties"`
	}{l.Token, directMessages, map[string]string{"os": runtime.GOOS, "browser": "osagent", "device": "osagent"}}))
}

// heartbeat leaves a failure for read to report, which knows why the socket has closed.
func (l *link) heartbeat(ctx context.Context) {
	var last *int64
	if sequence := l.session.sequence.Load(); sequence > 0 {
		last = &sequence
	}
	_ = l.write(ctx, opHeartbeat, bot.JSON(last))
}

func (l *link) beat(ctx context.Context, interval time.Duration) error {
	for wait := rand.N(interval); bot.Pause(ctx, wait) == nil; wait = interval {
		if l.unanswered.Swap(true) {
			return errors.New("the gateway stopped answering")
		}
		l.heartbeat(ctx)
	}
	return ctx.Err()
}

// read answers the gateway's own frames at once, however long the events take. It reports whether the session is over.
func (l *link) read(ctx context.Context, events chan<- frame) (over bool, err error) {
	for {
		var next frame
		if _, data, err := l.socket.Read(ctx); err != nil {
			return l.closed(err)
		} else if json.Unmarshal(data, &next) != nil {
			return true, errors.New("the gateway sent what cannot be read")
		}
		switch next.Op {
		case opHeartbeat:
			l.heartbeat(ctx)
		case opHeartbeatAck:
			l.unanswered.Store(false)
		case opReconnect:
			return false, errors.New("the gateway asked for a new connection")
		case opInvalidSession:
			return string(next.Data) != "true", errors.New("the gateway ended the session")
		case opDispatch:
			select {
			case events <- next:
			case <-ctx.Done():
				return false, ctx.Err()
			}
		}
	}
}

func (l *link) closed(err error) (over bool, _ error) {
	switch code := websocket.CloseStatus(err); code {
	case -1:
		return false, l.Unreachable(err)
	case 4004:
		return true, l.Refusal(http.StatusUnauthorized, "", 0)
	case 4010, 4011, 4012, 4013, 4014: // shards, the API's version and intents
		return true, bot.Fault{Fatal: true, Text: fmt.Sprintf("Discord refuses this bot's connection with code %d; check its page in the developer portal, or update OSagent", code)}
	default:
		return code == 4003 || code == 4007 || code == 4009, fmt.Errorf("the gateway closed the connection with code %d", code)
	}
}

func (c *client) handle(ctx context.Context, event frame, to bot.Listener) error {
	s := &c.session
	if event.Name == "READY" {
		var ready struct {
			Session string `json:"session_id"`
			Address string `json:"resume_gateway_url"`
		}
		_ = json.Unmarshal(event.Data, &ready) // without them, the next connection starts a session
		s.id, s.address = ready.Session, ready.Address
		s.sequence.Store(event.Sequence)
	}
	if !s.caughtUp {
		if err := c.catchUp(ctx, to); err != nil {
			return err
		}
		s.caughtUp = true
	}
	if event.Name == "READY" || event.Name == "RESUMED" {
		to.Connected()
	}
	err := c.dispatch(ctx, event, to)
	if err == nil {
		s.sequence.Store(event.Sequence)
	}
	return err
}

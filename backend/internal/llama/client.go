package llama

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/proc"
)

// KeeperCommand is the argument that makes this program call Keep.
const KeeperCommand = "keeper"

const electionTimeout = 30 * time.Second

// Client is this process's hold on the keeper. It starts one when first used, and
// again if that one dies.
type Client struct {
	dir   datadir.Dir
	mutex sync.Mutex
	lease *lease
}

type lease struct {
	address datadir.Address
	// ctx ends with the connection.
	ctx context.Context
	end context.CancelFunc
}

// Priority says who waits for a request.
type Priority string

// The user's own requests go ahead of the other two kinds.
const (
	Urgent Priority = ""
	// Unattended is an automation's.
	Unattended Priority = "unattended"
	// Optional is one that is not worth loading a model for on battery.
	Optional Priority = "optional"
)

// NewClient returns a client. It starts nothing.
func NewClient(dir datadir.Dir) *Client { return &Client{dir: dir} }

// Load makes the server run spec.
func (c *Client) Load(ctx context.Context, spec Spec, priority Priority) (Loaded, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://keeper/load", nil)
	if err != nil {
		return Loaded{}, err
	}
	response, err := c.Transport(spec, priority).RoundTrip(request)
	if err != nil && ctx.Err() == nil { // the keeper was leaving as we came
		response, err = c.Transport(spec, priority).RoundTrip(request)
	}
	if err != nil {
		return Loaded{}, err
	}
	defer response.Body.Close()
	var reply struct {
		Loaded
		protocol.Failure
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return Loaded{}, err
	}
	if reply.Error != "" {
		return Loaded{}, errors.New(reply.Error)
	}
	return reply.Loaded, nil
}

// Transport sends requests, whatever their host and key, to a server running spec.
func (c *Client) Transport(spec Spec, priority Priority) http.RoundTripper {
	return transport{client: c, spec: spec, priority: priority}
}

type transport struct {
	client   *Client
	spec     Spec
	priority Priority
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	held, err := t.client.hold(request.Context())
	if err != nil {
		return nil, err
	}
	keeperURL, err := url.Parse(held.address.URL)
	if err != nil {
		return nil, err
	}
	spec, err := json.Marshal(t.spec)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host, request.Host = keeperURL.Scheme, keeperURL.Host, ""
	request.Header.Set("Authorization", "Bearer "+held.address.Token)
	request.Header.Set(specHeader, base64.StdEncoding.EncodeToString(spec))
	request.Header.Set(priorityHeader, string(t.priority))
	response, err := loopback.RoundTrip(request)
	if err != nil && request.Context().Err() == nil {
		held.end()
	}
	return response, err
}

func decodeSpec(header string) (Spec, error) {
	var spec Spec
	data, err := base64.StdEncoding.DecodeString(header)
	if err == nil {
		err = json.Unmarshal(data, &spec)
	}
	return spec, err
}

// hold returns a live lease, starting a keeper if none answers.
func (c *Client) hold(ctx context.Context) (*lease, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.lease != nil && c.lease.ctx.Err() == nil {
		return c.lease, nil
	}
	var candidateExited <-chan struct{}
	for deadline := time.Now().Add(electionTimeout); time.Now().Before(deadline); {
		if c.lease = c.takeLease(ctx); c.lease != nil {
			return c.lease, nil
		}
		if candidateExited == nil {
			var err error
			if candidateExited, err = c.startCandidate(); err != nil {
				return nil, errors.New("cannot start the model's keeper: " + err.Error())
			}
		}
		select {
		case <-candidateExited: // it lost, either to a new keeper or to one that is leaving
			candidateExited = nil
			time.Sleep(100 * time.Millisecond)
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, fmt.Errorf("the model's keeper does not answer; end any `osagent %s` process and try again", KeeperCommand)
}

func (c *Client) takeLease(waiting context.Context) *lease {
	address, err := datadir.ReadAddress(c.dir.Runtime(addressFile))
	if err != nil {
		return nil
	}
	ctx, end := context.WithCancel(context.Background())
	waiting, stopWaiting := context.WithTimeout(waiting, healthTimeout)
	defer stopWaiting()
	defer context.AfterFunc(waiting, end)()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.URL+"/lease", nil)
	if err != nil {
		end()
		return nil
	}
	request.Header.Set("Authorization", "Bearer "+address.Token)
	response, err := loopback.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		end() // which also closes the body
		return nil
	}
	go func() {
		defer end()
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}()
	return &lease{address: address, ctx: ctx, end: end}
}

func (c *Client) startCandidate() (<-chan struct{}, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, KeeperCommand)
	cmd.Dir, cmd.Env = string(c.dir), append(os.Environ(), datadir.Variable+"="+string(c.dir))
	return proc.StartDetached(cmd)
}

// Close gives up the lease.
func (c *Client) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.lease != nil {
		c.lease.end()
	}
}

package bot

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Fault is a service's refusal.
type Fault struct {
	// Status is HTTP's, or the nearest to it.
	Status int
	Text   string
	// RetryAfter is how long the service wants no request.
	RetryAfter time.Duration
	// Fatal means that nothing will work until the user has done something.
	Fatal bool
}

func (f Fault) Error() string { return f.Text }

// FaultOf returns the zero Fault for any other error.
func FaultOf(err error) Fault {
	fault, _ := errors.AsType[Fault](err)
	return fault
}

// Final reports whether the same request would be refused again.
func (f Fault) Final() bool {
	return f.Status/100 == 4 && f.Status != http.StatusRequestTimeout && f.Status != http.StatusTooManyRequests
}

// longestWait bounds what a service can ask for, in seconds.
const longestWait = 24 * 60 * 60

// Seconds returns a wait that a service has asked for.
func (a Access) Seconds(count float64) time.Duration {
	if count > 0 {
		return time.Duration(min(count, longestWait) * float64(a.Second))
	}
	return 0
}

// Refusal words a status, with what the service said of it.
func (a Access) Refusal(status int, said string, retryAfter float64) Fault {
	fault := Fault{Status: status, RetryAfter: a.Seconds(retryAfter)}
	switch status {
	case http.StatusUnauthorized:
		fault.Text, fault.Fatal = "the token was refused; copy it again from the service", true
	case http.StatusTooManyRequests:
		fault.Text = "the service asks for fewer requests"
	default:
		fault.Text = fmt.Sprintf("the service answered %d: %.200s", status, cmp.Or(a.Redact(said), http.StatusText(status)))
	}
	return fault
}

// Garbled is for a reply that is not the service's. It may be a proxy's, so its status counts only if it is a passing one.
func (a Access) Garbled(reply Reply) error {
	if reply.Status >= 500 || reply.Status == http.StatusTooManyRequests {
		return a.Refusal(reply.Status, "", reply.Number("Retry-After"))
	} else if reply.Status == http.StatusRequestEntityTooLarge {
		return a.Refusal(reply.Status, "", 0)
	}
	return fmt.Errorf("the answer, with status %d, is not the service's; check the server's address and any proxy", reply.Status)
}

package provider

import (
	"context"
	"fmt"
	"sync"
	"time"

	"osagent/backend/model"
)

// narrated tells the user how far the server is through a prompt that keeps them waiting, or
// that it has shown nothing for as long as silence.
type narrated struct {
	model.Client
	onWait  func(string)
	silence time.Duration
}

const longSilence = 30 * time.Second

// patience is how long reading goes unremarked.
const patience = time.Second

func (n narrated) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	var mutex sync.Mutex
	var latest model.Reading
	var slow, silent, shown bool
	update := func(change func()) {
		mutex.Lock()
		defer mutex.Unlock()
		change()
		if reading := slow && latest.Done < latest.Total; reading {
			shown = true
			n.onWait(fmt.Sprintf("Reading %d new tokens, %d%%", latest.Total, 100*latest.Done/latest.Total))
		} else if silent {
			shown = true
			n.onWait("Still waiting for the model. If its server is stuck, stop and try again")
		} else if shown {
			shown = false
			n.onWait("")
		}
	}
	timer := time.AfterFunc(patience, func() { update(func() { slow = true }) })
	defer timer.Stop()
	ended := false
	quiet := time.AfterFunc(n.silence, func() { update(func() { silent = !ended }) })
	defer quiet.Stop()
	defer update(func() { latest, silent, ended = model.Reading{}, false, true })
	return n.Client.Stream(ctx, request, func(delta model.Delta) {
		if !quiet.Reset(n.silence) {
			update(func() { silent = false })
		}
		if delta.Reading == nil {
			onDelta(delta)
		} else {
			update(func() { latest = *delta.Reading })
		}
	})
}

package provider

import (
	"context"
	"fmt"
	"sync"
	"time"

	"osagent/backend/model"
)

// narrated tells the user how far the server is through a prompt that keeps them waiting.
type narrated struct {
	model.Client
	onWait func(string)
}

// patience is how long reading goes unremarked.
const patience = time.Second

func (n narrated) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	var mutex sync.Mutex
	var latest model.Reading
	var slow, shown bool
	update := func(change func()) {
		mutex.Lock()
		defer mutex.Unlock()
		change()
		if reading := slow && latest.Done < latest.Total; reading {
			shown = true
			n.onWait(fmt.Sprintf("Reading %d new tokens, %d%%", latest.Total, 100*latest.Done/latest.Total))
		} else if shown {
			shown = false
			n.onWait("")
		}
	}
	timer := time.AfterFunc(patience, func() { update(func() { slow = true }) })
	defer timer.Stop()
	defer update(func() { latest = model.Reading{} })
	return n.Client.Stream(ctx, request, func(delta model.Delta) {
		if delta.Reading == nil {
			onDelta(delta)
		} else {
			update(func() { latest = *delta.Reading })
		}
	})
}

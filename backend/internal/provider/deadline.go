package provider

import (
	"context"
	"fmt"
	"time"

	"osagent/backend/model"
)

// deadline fails a call that takes longer than its limit, retries included.
type deadline struct {
	model.Client
	limit time.Duration
}

func (d deadline) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	limited, cancel := context.WithTimeout(ctx, d.limit)
	defer cancel()
	response, err := d.Client.Stream(limited, request, onDelta)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the model did not finish its reply in %v; raise model.requestTimeoutSeconds, or choose a faster model", d.limit)
	}
	return response, err
}

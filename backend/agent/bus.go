package agent

import (
	"context"
	"slices"
	"sync"
)

// Bus passes lifecycle events to subscribers, who can come and go while agents run. Put its
// Observe among the Hooks.Lifecycle of any number of them. The zero value is ready.
type Bus struct {
	mutex       sync.Mutex
	subscribers []*LifecycleHook
}

// Subscribe calls observe with each event of type E, or with all of them if that is Event.
// An event that is on its way may still arrive after unsubscribe.
func Subscribe[E Event](bus *Bus, observe func(context.Context, E)) (unsubscribe func()) {
	own := new(On(observe))
	bus.mutex.Lock()
	defer bus.mutex.Unlock()
	bus.subscribers = append(bus.subscribers, own)
	return func() {
		bus.mutex.Lock()
		defer bus.mutex.Unlock()
		bus.subscribers = slices.DeleteFunc(bus.subscribers, func(other *LifecycleHook) bool { return other == own })
	}
}

// Observe is a LifecycleHook. A subscriber that panics keeps the event from no other.
func (b *Bus) Observe(ctx context.Context, event Event) {
	b.mutex.Lock()
	subscribers := slices.Clone(b.subscribers)
	b.mutex.Unlock()
	for _, subscriber := range subscribers {
		_ = contain(func() error { (*subscriber)(ctx, event); return nil })
	}
}

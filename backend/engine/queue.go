package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/transcript"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

const maxQueued = 50

// Submit is Send, except that a run at work in this process gets the message at its next step.
func (e *Engine) Submit(chatID string, message protocol.Message) (started protocol.Started, err error) {
	err = e.withStopped(chatID, (*run).stopping, func(c *chat) error {
		if c.active == nil || message.Replaces != 0 {
			started.Run, err = e.send(c, message)
			return err
		}
		started = protocol.Started{Run: c.active.id, Queued: true}
		return c.active.accept(message, c.enqueue)
	})
	return started, err
}

// Withdraw takes back the messages that a chat has queued, and returns them.
func (e *Engine) Withdraw(chatID string) (messages []protocol.Message, err error) {
	err = e.with(chatID, func(c *chat) error {
		messages, err = e.store.Withdraw(chatID)
		return errors.Join(err, c.readQueue())
	})
	return messages, err
}

func (c *chat) enqueue(message protocol.Message) error {
	if len(c.queue) >= maxQueued {
		return fmt.Errorf("%d messages are waiting already; wait for the next step, or stop the run", maxQueued)
	}
	if err := c.store.Enqueue(c.id, message); err != nil {
		return err
	}
	c.showQueue(append(slices.Clip(c.queue), message))
	return nil
}

func (c *chat) readQueue() error {
	queue, err := c.store.Queue(c.id)
	if err == nil {
		c.showQueue(queue)
	}
	return err
}

func (c *chat) showQueue(queue []protocol.Message) {
	if len(queue)+len(c.queue) > 0 && !reflect.DeepEqual(queue, c.queue) {
		c.queue = queue
		c.feed.Publish(protocol.Queue{Messages: queue})
	}
}

// dequeue writes the queued messages to the last run, after some other records, and returns the entries.
func (c *chat) dequeue(records ...protocol.Record) (transcript.Log, error) {
	if err := c.readQueue(); err != nil { // another process may have withdrawn them
		return nil, err
	}
	for _, message := range c.queue {
		user, notices, err := c.record(message)
		if err != nil {
			return nil, err
		}
		records = append(append(records, user), notices...)
	}
	entries, err := c.store.Dequeue(c.id, c.lastRunID(), records...)
	if err != nil {
		return nil, err
	}
	c.showQueue(nil)
	c.publish(entries)
	return entries, nil
}

// join brings the queued messages into the run, with the rights to their attachments. It needs the chat's mutex.
func (r *run) join() (transcript.Log, error) {
	if len(r.chat.queue) == 0 {
		return nil, nil
	}
	joined, err := r.chat.dequeue()
	if err != nil {
		return nil, err
	}
	r.policy.Readable = r.chat.log.Attachments()
	return joined, r.grantAttachments(joined.Attachments())
}

// interjections implements agent.Config.Interjections.
func (r *run) interjections(guard *gate.Gate, setup agent.Config) ([]model.Message, error) {
	r.chat.mutex.Lock()
	joined, err := r.join()
	r.chat.mutex.Unlock()
	if err != nil || len(joined) == 0 {
		return nil, err
	}
	if joined, err = r.readAttachments(setup, joined); err != nil {
		return nil, err
	}
	messages := joined.UserMessages(r.chat.album())
	guard.Sandbox = r.policy
	_, _, err = guard.Refresh()
	return messages, err
}

package model

import (
	"context"
	"errors"
	"io"
)

type chatClient struct{ caller *caller }

// NewChat returns a client for the Chat Completions protocol, which is safe for concurrent use. It makes no request.
func NewChat(config Config) Client { return &chatClient{newCaller(config)} }

// Stream implements Client.
func (c *chatClient) Stream(ctx context.Context, request Request, onDelta func(Delta)) (Response, error) {
	return c.caller.call(ctx, request, onDelta, func(ctx context.Context, x *exchange) (Response, error) {
		stream, err := x.library().CreateChatCompletionStream(ctx, x.chatRequest(request))
		if err != nil {
			return Response{}, err
		}
		defer func() { _ = stream.Close() }()
		var reply replyBuilder
		if err := eachPayload(stream.RecvRaw, func(payload []byte) error { return reply.add(payload, onDelta) }); err != nil {
			return Response{}, err
		}
		return reply.finish(x.config.URL)
	})
}

// maxReplyBytes stops a server that streams without end. It is far above any
// model's output limit, even at one token a chunk.
const maxReplyBytes = 256 << 20

// eachPayload passes on what next returns, until the stream's end.
func eachPayload(next func() ([]byte, error), add func([]byte) error) error {
	for received := 0; received <= maxReplyBytes; {
		payload, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if received += len(payload); err == nil {
			err = add(payload)
		}
		if err != nil {
			return err
		}
	}
	return &Error{Message: "its reply went past 256 MB"}
}

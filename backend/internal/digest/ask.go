package digest

import (
	"context"
	"errors"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/model"
)

// ask makes one request without tools. It goes through an agent, which keeps a file's text from
// passing for control tokens. A model that runs on past so many tokens is stopped, and its start is used.
func (a *attachment) ask(ctx context.Context, prompt string, images []model.Image, tokens int) (string, error) {
	limited, stop := context.WithCancel(ctx)
	defer stop()
	var received strings.Builder
	var blind, enough bool
	config := a.Model
	config.OnEvent = func(event agent.Event) {
		switch event := event.(type) {
		case agent.TextDelta:
			received.WriteString(event.Delta)
			enough = guessTokens(received.String()) > tokens
		case agent.Retry, agent.Withdrawn:
			received.Reset()
		case agent.ImagesUnseen:
			blind = true
		}
		if enough || blind {
			stop()
		}
	}
	outcome, err := agent.New(config).Resume(limited, []model.Message{{Role: model.User, Content: prompt, Images: images}})
	switch {
	case blind:
		return "", model.ErrNoVision
	case enough || errors.Is(err, agent.ErrTruncated) && received.Len() > 0:
		return clip(received.String(), tokens) + cutMark, nil
	}
	return strings.TrimSpace(outcome.Answer), err
}

const cutMark = " […]"

// clip returns the start of a text, in at most so many tokens.
func clip(text string, tokens int) string {
	for guessTokens(text) > tokens {
		text = strings.ToValidUTF8(text[:len(text)*19/20], "")
	}
	return strings.TrimSpace(text)
}

package agent

import (
	"unicode/utf8"

	"osagent/backend/model"
)

// meter estimates how full the window is: the server's last count, plus a guess for the
// messages added since, corrected by how far off the guess was at that count.
type meter struct {
	window int
	// fixed is the guess for the system text and the tools.
	fixed                          int
	countedTokens, countedMessages int
	// scale is the server's tokens for each guessed one, over the whole request, and
	// steepest that over the part that made the server refuse it.
	scale, steepest float64
	// announced is the highest threshold crossed since the last compaction.
	announced int
}

func newMeter(window int, system string, specs []model.ToolSpec) meter {
	const perTool = 12
	return meter{window: window, fixed: guessTokens(system+describe(specs...)) + perTool*len(specs), scale: 1}
}

// guessTokens goes by kinds of character, since many tokenizers give each digit a token
// and a table of numbers then costs four times as much as prose.
func guessTokens(text string) int {
	twentieths := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9' || c == '\n':
			twentieths += 20
		case c >= 'a' && c <= 'z':
			twentieths += 5
		case c == ' ':
			twentieths += 2
		case c >= 0xE0: // the first byte of a Chinese character, an emoji or the like
			twentieths += 20
		case c >= 0xC0: // that of a Greek, Cyrillic or accented letter
			twentieths += 8
		case c >= utf8.RuneSelf:
		default:
			twentieths += 10
		}
	}
	return twentieths / 20
}

func messageTokens(messages ...model.Message) (tokens int) {
	const framing = 8
	for _, message := range messages {
		tokens += framing + guessTokens(message.Content) + imageTokens(message.Images)
		if message.Opaque != nil { // only then does the reasoning go back to the server
			tokens += guessTokens(message.Reasoning)
		}
		for _, call := range message.ToolCalls {
			tokens += 2*framing + guessTokens(call.Name) + guessTokens(call.Arguments)
		}
	}
	return tokens
}

// count takes the server's figure for a request with this history.
func (m *meter) count(tokens int, history []model.Message) {
	m.countedTokens, m.countedMessages = tokens, len(history)
	m.scale, m.steepest = ratio(tokens, m.fixed+messageTokens(history...)), 0
}

// ratio never goes below 1: a low count may be of a prompt that the server cut silently.
func ratio(counted, guessed int) float64 {
	return min(max(float64(counted)/float64(max(guessed, 1)), 1), 8)
}

func (m *meter) forgetCount() { m.countedTokens, m.countedMessages = m.scaled(m.fixed), 0 }

func (m *meter) scaled(guess int) int { return int(float64(guess) * m.scale) }

// overflowed learns from a refusal, which may name the window, the request's size, or neither.
func (m *meter) overflowed(window, tokens int, history []model.Message) {
	used := m.read(history).UsedTokens
	switch {
	case window > 0:
		m.window = min(m.window, window)
	case tokens > 0:
		m.window = min(m.window, tokens)
	default:
		m.window = min(m.window, max(used*3/4, 1))
	}
	if tokens == 0 {
		tokens = max(used, m.window*5/4)
	}
	steepest := ratio(tokens-m.countedTokens, messageTokens(history[m.countedMessages:]...))
	m.count(tokens, history)
	m.steepest = steepest
}

func (m *meter) read(history []model.Message) ContextUse {
	used := m.countedTokens + m.scaled(messageTokens(history[m.countedMessages:]...))
	return ContextUse{UsedTokens: used, MaxTokens: m.window, Percent: used * 100 / m.window}
}

// limit is the most that a request may take, so that the reply has room.
func (m *meter) limit() int { return m.window - max(m.window/10, min(m.window/5, 1024)) }

// room is the most that a history may take, in guessed tokens.
func (m *meter) room() int {
	return int(float64(max(m.limit()-m.scaled(m.fixed), 0)) / max(m.scale, m.steepest))
}

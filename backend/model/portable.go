package model

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

// The functions here word a history so that any server takes it, whichever model wrote it.

// imagesFromUser moves a step's images from its results to a user message after them,
// the only place where all servers take one.
func imagesFromUser(messages []Message) []Message {
	moved := make([]Message, 0, len(messages))
	var images []Image
	for i, message := range messages {
		if message.Role == Tool {
			images, message.Images = append(images, message.Images...), nil
		}
		moved = append(moved, message)
		if len(images) > 0 && (i+1 == len(messages) || messages[i+1].Role != Tool) {
			moved, images = append(moved, Message{Role: User, Content: "[The images from the results above.]", Images: images}), nil
		}
	}
	return moved
}

func (i Image) dataURL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

func isPlain(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' || r == '-'
}

// portableName mends the name of a call that a model made up. OpenAI refuses a whole history for one.
func portableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if isPlain(r) {
			return r
		}
		return '_'
	}, name)
	return name[:min(len(name), 64)]
}

// callID keeps to what the vendor allows, of which another's ids may fall foul.
func (c Config) callID(id string) string {
	const longestForOpenAI = 40
	if c.Vendor == OpenAI && len(id) > longestForOpenAI || c.Vendor == Anthropic && strings.ContainsFunc(id, func(r rune) bool { return !isPlain(r) }) {
		return fmt.Sprintf("call_%.12x", sha256.Sum256([]byte(id)))
	}
	return id
}

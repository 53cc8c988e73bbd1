package completion

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Check refuses what an agent cannot do, where ignoring it would mislead.
func (r Request) Check() error {
	if choice := string(r.ToolChoice); !slices.Contains([]string{"", "null", `"auto"`, `"none"`}, choice) {
		return errors.New("an agent runs its own tools and never calls the client's; leave tool_choice out")
	}
	if r.N > 1 {
		return errors.New("an agent does a task once, so n must be 1")
	}
	if len(r.turns()) == 0 || r.Last().Role != "user" {
		return errors.New("messages must end with one whose role is user")
	}
	return nil
}

func (m Message) isInstruction() bool { return m.Role == "system" || m.Role == "developer" }

func (r Request) turns() []Message {
	return slices.DeleteFunc(slices.Clone(r.Messages), Message.isInstruction)
}

// Last returns the message to be answered.
func (r Request) Last() Message {
	turns := r.turns()
	return turns[len(turns)-1]
}

// Text returns a message without its files.
func (m Message) Text() string {
	var texts []string
	for _, part := range m.Content.Parts {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// IsYes reports whether a message says that and nothing else.
func (m Message) IsYes() bool { return strings.EqualFold(strings.TrimRight(m.Text(), ".!"), "yes") }

// File is an image or a document that came in a message.
type File struct {
	Name string
	Data []byte
}

// Files returns those of a message. None is fetched from an address.
func (m Message) Files() (files []File, err error) {
	for _, part := range m.Content.Parts {
		if part.Type == "text" {
			continue
		}
		kind, encoded, found := strings.Cut(cmp.Or(part.Image.URL, part.File.Data), ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		if !found || err != nil || !strings.HasPrefix(kind, "data:") {
			return nil, fmt.Errorf("cannot read a part of type %.40q; send text, or an image_url or a file as a base64 data URL", part.Type)
		}
		files = append(files, File{cmp.Or(part.File.Name, "attachment."+kind[strings.LastIndexAny(kind, ":/")+1:]), data})
	}
	return files, nil
}

func (r Request) instructions() string {
	var texts []string
	for _, message := range r.Messages {
		if message.isInstruction() && message.Text() != "" {
			texts = append(texts, message.Text())
		}
	}
	if format := r.ResponseFormat; strings.HasPrefix(format.Type, "json") {
		texts = append(texts, strings.TrimSpace("Give your final answer as JSON alone. "+string(format.Schema)))
	}
	return strings.Join(texts, "\n\n")
}

// Preface words, for a new chat, the client's instructions and all that it says came before.
func (r Request) Preface() string {
	var preface strings.Builder
	if instructions := r.instructions(); instructions != "" {
		preface.WriteString("[Instructions for this chat]\n" + instructions + "\n")
	}
	turns := r.turns()
	for _, message := range turns[:len(turns)-1] {
		if text := message.Text(); text != "" {
			fmt.Fprintf(&preface, "[Earlier, from the %s]\n%s\n", message.Role, text)
		}
	}
	if preface.Len() > 0 {
		preface.WriteString("[The message to answer]")
	}
	return preface.String()
}

// Before returns a digest of the conversation up to its last message. It is the After of the request before.
func (r Request) Before() string {
	turns := r.turns()
	return r.digest(turns[:len(turns)-1])
}

// After returns a digest of the conversation with its answer.
func (r Request) After(answer string) string {
	return r.digest(append(r.turns(), Message{Role: "assistant", Content: Content{[]Part{{Text: answer}}}}))
}

func (r Request) digest(turns []Message) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", r.Model, r.instructions())
	for _, message := range turns {
		_, _ = fmt.Fprintf(hash, "%q %q", message.Role, message.Text())
		for _, part := range message.Content.Parts {
			_, _ = fmt.Fprint(hash, part.Image.URL, part.File.Data)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/toolbox"
	"osagent/backend/model"
	"osagent/internal/prose"
)

const (
	mostImages = 4
	mostFiles  = 50
)

// gathered is a result's content so far.
type gathered struct {
	folder string
	texts  []string
	images []model.Image
	files  int
}

func convert(result *sdk.CallToolResult, use toolbox.Use) agent.Result {
	g := gathered{folder: use.OutputDir}
	for _, content := range result.Content {
		g.add(content)
	}
	if len(g.texts) == 0 && result.StructuredContent != nil {
		g.texts = []string{string(indented(result.StructuredContent, ""))}
	}
	word := func(text string) agent.Result {
		if result.IsError {
			return agent.Fail(cmp.Or(text, "it failed, and did not say why"))
		} else if strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text)) {
			return agent.OK(json.RawMessage(text)) // escaped, it would take far more tokens
		}
		return agent.OK(text)
	}
	whole := strings.ToValidUTF8(strings.Join(g.texts, "\n"), "\ufffd")
	shown, limit := whole, cmp.Or(use.MaxOutput, 16000)
	converted := word(whole)
	if len(converted.Content) > limit {
		note := fmt.Sprintf("\n[Cut. All %d bytes are %s]\n", len(whole), g.save([]byte(whole), ".txt"))
		for room := min(limit, len(whole)); len(converted.Content) > limit && room > 0; room = room * 4 / 5 {
			shown = strings.ToValidUTF8(whole[:room*3/4]+note+whole[len(whole)-room/4:], "")
			converted = word(shown)
		}
	}
	converted.Images, converted.Display.Text = g.images, shown
	return converted
}

func (g *gathered) add(content sdk.Content) {
	switch content := content.(type) {
	case *sdk.TextContent:
		g.texts = append(g.texts, content.Text)
	case *sdk.ImageContent:
		g.addFile(content.Data, content.MIMEType)
	case *sdk.AudioContent:
		g.addFile(content.Data, content.MIMEType)
	case *sdk.ResourceLink:
		g.texts = append(g.texts, strings.TrimSpace(fmt.Sprintf("[Link: %s, %s] %s", content.Name, content.URI, content.Description)))
	case *sdk.EmbeddedResource:
		if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
			g.addFile(resource.Blob, resource.MIMEType)
		} else if resource != nil {
			g.texts = append(g.texts, "["+resource.URI+"]\n"+resource.Text)
		}
	}
}

// addFile saves it, so that the model can copy or share it, and also shows it if it is an image.
func (g *gathered) addFile(data []byte, mediaType string) {
	if g.files++; g.files > mostFiles {
		g.texts = append(g.texts, fmt.Sprintf("[A file after the first %d, left out]", mostFiles))
		return
	}
	ending := ".bin"
	if known, _ := mime.ExtensionsByType(mediaType); len(known) > 0 {
		_, subtype, _ := strings.Cut(mediaType, "/")
		if ending = known[0]; mime.TypeByExtension("."+subtype) != "" {
			ending = "." + subtype
		}
	}
	note := fmt.Sprintf("[%s, %d bytes, %s", prose.Clip(cmp.Or(mediaType, "A file"), 100), len(data), g.save(data, ending))
	if len(g.images) < mostImages {
		if image, err := picture.Prepare(bytes.NewReader(data)); err == nil {
			g.images = append(g.images, image)
		} else if !errors.Is(err, picture.ErrNotImage) {
			note += "; it " + err.Error()
		}
	}
	g.texts = append(g.texts, note+"]")
}

// save words where the data went.
func (g *gathered) save(data []byte, ending string) string {
	_ = os.MkdirAll(g.folder, 0o700) // creating the file says more
	file, err := os.CreateTemp(g.folder, "mcp-*"+ending)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return "not saved: " + err.Error()
	}
	return "in " + file.Name()
}

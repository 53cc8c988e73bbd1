package artifact

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/picture"
	"osagent/backend/internal/textfile"
	"osagent/backend/internal/writer"
	"osagent/backend/protocol"
)

const (
	// wholeBytes is the largest image, page or drawing that is sent as it is, and the most that is read of a table.
	wholeBytes = 2 << 20
	textBytes  = 64 << 10
)

// shownAsTheyAre lists the kinds of image that every webview draws.
var shownAsTheyAre = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/x-icon"}

// Preview returns the start of a file, in a form that is safe to show. CacheDir is as in reader.Options.
func Preview(ctx context.Context, path, cacheDir string) (protocol.Preview, error) {
	file, err := os.Open(path)
	if err != nil {
		return protocol.Preview{}, err
	}
	defer file.Close()
	if format := writer.FormatOf(path); format != "" && format != writer.PNG && format != writer.SVG {
		return document(ctx, file, format, cacheDir)
	}
	data, err := io.ReadAll(io.LimitReader(file, wholeBytes+1))
	if err != nil {
		return protocol.Preview{}, err
	}
	whole, extension := len(data) <= wholeBytes, strings.ToLower(filepath.Ext(path))
	text, format, notText := textfile.Decode(data[:min(len(data), wholeBytes)])
	switch mediaType := http.DetectContentType(data); {
	case notText != nil && whole && slices.Contains(shownAsTheyAre, mediaType):
		return image(mediaType, data), nil
	case notText != nil && picture.Is(file):
		small, err := picture.Prepare(io.MultiReader(bytes.NewReader(data), file))
		if err != nil {
			return none("This image is too large, damaged, or of a kind that cannot be shown here."), nil
		}
		return image(small.MediaType, small.Data), nil
	case notText != nil:
		return none("There is no preview for this kind of file."), nil
	case strings.TrimSpace(text) == "":
		return none("The file is empty."), nil
	case extension == ".svg" && whole:
		return image("image/svg+xml", data), nil
	case extension == ".svg":
		return none(fmt.Sprintf("This drawing is larger than %d MB, so it has no preview.", wholeBytes>>20)), nil
	}
	text = strings.ToValidUTF8(format.Unix(text), "\uFFFD")
	switch extension {
	case ".csv", ".tsv", ".tab":
		return table(text, extension != ".csv", whole), nil
	case ".html", ".htm", ".xhtml":
		return start("html", text, wholeBytes, whole), nil
	case ".md", ".markdown":
		return start("markdown", text, textBytes, whole), nil
	}
	return start("text", text, textBytes, whole), nil
}

func none(why string) protocol.Preview { return protocol.Preview{Kind: "none", Note: why} }

func image(mediaType string, data []byte) protocol.Preview {
	return protocol.Preview{Kind: "image", Image: "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)}
}

func start(kind, text string, most int, whole bool) protocol.Preview {
	if whole && len(text) <= most {
		return protocol.Preview{Kind: kind, Text: text}
	}
	return protocol.Preview{Kind: kind, Text: strings.ToValidUTF8(text[:min(len(text), most)], ""), Note: "Only the start is shown."}
}

package hub

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Reference names a model on the hub. Without a Path or a Quantization it means
// the repository's usual one.
type Reference struct {
	Repository string
	// Revision is "" for the main branch.
	Revision string
	// Path is a file, or a folder to choose within.
	Path         string
	Quantization string
}

const longestReference = 2000

// Parse reads owner/repo, owner/repo:QUANT, owner/repo/file.gguf, or the address
// of a repository, folder or file on the hub.
func (h Hub) Parse(text string) (Reference, error) {
	if len(text) > longestReference {
		return Reference{}, fmt.Errorf("a model's name can be %d characters long at most", longestReference)
	}
	text = strings.Trim(text, " \t\r\n\"'")
	var reference Reference
	rest, isAddress := text, false
	for _, site := range []string{h.Endpoint, "https://huggingface.co", "https://www.huggingface.co", "https://hf.co", "huggingface.co", "hf.co"} {
		if after, found := strings.CutPrefix(text, site+"/"); found && site != "" {
			rest, isAddress = after, true
			break
		}
	}
	if !isAddress && strings.Contains(text, "://") {
		return reference, fmt.Errorf("that address is not on %s; download the file yourself, and give its path", h.Host())
	}
	if isAddress {
		var query string
		rest, _, _ = strings.Cut(rest, "#")
		rest, query, _ = strings.Cut(rest, "?")
		values, _ := url.ParseQuery(query)
		reference.Path = values.Get("show_file_info")
	}
	rest, reference.Quantization, _ = strings.Cut(strings.TrimRight(rest, "/"), ":")
	parts := strings.Split(rest, "/")
	name := regexp.MustCompile(`^\w([\w.-]{0,94}\w)?$`)
	if len(parts) < 2 || !name.MatchString(parts[0]) || !name.MatchString(parts[1]) {
		return Reference{}, fmt.Errorf("%.100q does not name a model; write owner/repo, owner/repo:Q4_K_M, or paste its Hugging Face address", text)
	}
	reference.Repository, parts = parts[0]+"/"+parts[1], parts[2:]
	for i, part := range parts {
		if plain, err := url.PathUnescape(part); isAddress && err == nil {
			parts[i] = plain
		}
	}
	if len(parts) >= 2 && slices.Contains([]string{"blob", "resolve", "tree"}, parts[0]) {
		reference.Revision, parts = parts[1], parts[2:]
	}
	if len(parts) > 0 {
		reference.Path = strings.Join(parts, "/")
	}
	return reference, nil
}

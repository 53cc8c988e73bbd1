package main

import (
	"context"

	"osagent/internal/fetch"
)

// download saves url as path, which appears only once it is whole and, if a
// SHA-256 is given, matches it.
func download(url, path, wantDigest string) error {
	say("Downloading %s", url)
	return fetch.Client{}.Download(context.Background(), fetch.File{URL: url, SHA256: wantDigest}, path)
}

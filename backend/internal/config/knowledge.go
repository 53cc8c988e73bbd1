package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// mostKnowledgeFolders bounds knowledge.folders.
const mostKnowledgeFolders = 200

// Knowledge says which folders are indexed, and how.
type Knowledge struct {
	Folders    []string   `json:"folders"`
	Embeddings Embeddings `json:"embeddings"`
}

// Embeddings says which model finds passages by their meaning.
type Embeddings struct {
	// Model is a GGUF file's path, or a model of the Provider. With "", only words are searched.
	Model    string `json:"model"`
	Provider string `json:"provider"`
	// AgreedURL is the address to which the user let documents be sent. A provider at any other gets none.
	AgreedURL string `json:"agreedUrl"`
}

// Check returns the first of its keys whose value cannot be used, and why.
func (k Knowledge) Check() (key string, err error) {
	if len(k.Folders) > mostKnowledgeFolders {
		return "folders", fmt.Errorf("can hold %d folders; name one that holds several of them", mostKnowledgeFolders)
	}
	for _, path := range k.Folders {
		if !isFullPath(path) {
			return "folders", fmt.Errorf("%q must be a full path, or start with ~/", path)
		}
	}
	if chosen := k.Embeddings; chosen.Provider == "" && chosen.Model != "" && !isFullPath(chosen.Model) {
		return "embeddings.model", errors.New("must be the full path of a GGUF file, unless there is a provider")
	}
	return "", nil
}

func isFullPath(path string) bool {
	return filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

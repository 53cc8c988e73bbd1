package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Override applies --model-url, --model and OSAGENT_API_KEY to the saved settings.
// A saved key or name never goes to another address than the one it was saved for.
func Override(saved config.Model, url, name string) config.Model {
	chosen := saved
	switch {
	case url != "" && strings.TrimRight(url, "/") != strings.TrimRight(saved.URL, "/"):
		chosen.URL, chosen.Name, chosen.APIKey = url, config.DefaultModelName, ""
	case url == "" && llama.IsModelFile(name):
		chosen.URL, chosen.APIKey = config.DefaultModelURL, config.DefaultAPIKey
	}
	chosen.Name = cmp.Or(name, chosen.Name)
	if !chosen.Managed() {
		chosen.APIKey = cmp.Or(os.Getenv("OSAGENT_API_KEY"), chosen.APIKey)
	} else if info, err := os.Stat(name); err == nil && !info.IsDir() {
		if path, err := filepath.Abs(name); err == nil {
			chosen.Name = path
		}
	}
	return chosen
}

// Choose checks a model and, if it can be used, saves it in the settings.
func Choose(ctx context.Context, dir datadir.Dir, choice protocol.ModelChoice) error {
	settings := config.Default()
	chosen := &settings.Model
	var err error
	switch {
	case (choice.File == "") == (choice.URL == ""):
		return errors.New("give either a GGUF file or a server's address")
	case choice.File != "":
		chosen.Name = strings.Trim(choice.File, ` "'`) // as "Copy as path" leaves it
		_, err = Resolve(dir, settings)
	default:
		*chosen, err = checkEndpoint(ctx, choice)
	}
	if err != nil {
		return err
	}
	return config.Save(dir, config.Set("model.url", chosen.URL), config.Set("model.name", chosen.Name), config.Set("model.apiKey", chosen.APIKey))
}

func checkEndpoint(ctx context.Context, choice protocol.ModelChoice) (config.Model, error) {
	chosen := config.Model{URL: strings.TrimRight(strings.TrimSpace(choice.URL), "/"), Name: strings.TrimSpace(choice.Name), APIKey: strings.TrimSpace(choice.APIKey)}
	if err := config.CheckURL(chosen.URL); err != nil {
		return chosen, err
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	names, err := listModels(ctx, chosen)
	if isNotFound(err) && !strings.HasSuffix(chosen.URL, "/v1") {
		versioned := chosen
		versioned.URL += "/v1"
		if listed, versionedErr := listModels(ctx, versioned); !isNotFound(versionedErr) {
			chosen, names, err = versioned, listed, versionedErr
		}
	}
	switch {
	case errors.Is(err, model.ErrUnreachable):
		return chosen, errors.New(Explain(err))
	case errors.Is(err, model.ErrUnauthorized):
		return chosen, err
	case chosen.Name != "": // some servers have no list
		return chosen, nil
	case len(names) == 0:
		return chosen, fmt.Errorf("%s lists no models; check the address, or enter the model's name", chosen.URL)
	}
	chosen.Name = names[0]
	return chosen, nil
}

func listModels(ctx context.Context, at config.Model) ([]string, error) {
	return model.NewChat(model.ChatConfig{URL: at.URL, APIKey: at.APIKey}).Models(ctx)
}

func isNotFound(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && failure.Status == http.StatusNotFound
}

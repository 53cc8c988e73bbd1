// Package redact takes secrets out of what is shown or written about past runs. Traces,
// the activity and replays all pass through it. The chats themselves stay as they were.
package redact

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/pii"
	"osagent/backend/internal/secrets"
	"osagent/internal/accesskey"
	"osagent/internal/datadir"
)

// mark stands for a secret.
const mark = "[secret]"

// shortestKnown keeps a placeholder key such as "none" from taking ordinary words with it.
const shortestKnown = 12

// Redactor finds secrets by their form, and those that OSagent holds by their value.
type Redactor struct{ known *strings.Replacer }

// For reads a data folder's secrets. It does not open the keyring.
func For(dir datadir.Dir) Redactor {
	values := secrets.Store{Dir: dir}.InFile()
	settings, _ := config.Load(dir) // the forms are found all the same
	for _, at := range append(slices.Collect(maps.Values(settings.Providers)), settings.Model.Endpoint) {
		values = append(append(values, at.APIKey), credentials(at.Headers)...)
	}
	servers, _ := config.LoadMCP(dir)
	for _, server := range servers {
		values = slices.Concat(values, credentials(server.Env), credentials(server.Headers), []string{server.OAuth.ClientSecret})
	}
	environment := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		environment[name] = value
	}
	gateway, _ := datadir.ReadAddress(dir.Gateway())
	accessKey, _ := accesskey.Read(dir)
	return Knowing(slices.Concat(values, credentials(environment), []string{gateway.Token, accessKey})...)
}

// credentials returns the values whose names say that they are secret.
func credentials(named map[string]string) (values []string) {
	for name, value := range named {
		name = strings.ToUpper(name)
		if slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "AUTHORIZATION"}, func(word string) bool { return strings.HasSuffix(name, word) }) {
			values = append(values, strings.TrimPrefix(value, "Bearer "))
		}
	}
	return values
}

// Knowing returns one that knows these values.
func Knowing(values ...string) Redactor {
	var pairs []string
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(value) >= shortestKnown {
			pairs = append(pairs, value, mark)
		}
	}
	return Redactor{strings.NewReplacer(pairs...)}
}

// Text redacts text. JSON stays JSON, and its strings are read without their escapes too.
func (r Redactor) Text(text string) string {
	if len(text) < len("pw=1234") {
		return text
	} else if !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) {
		return r.plain(text)
	}
	text = pii.RewriteJSON(text, r.Text)
	if whole := r.plain(text); json.Valid([]byte(whole)) { // for a value that only its name gives away
		return whole
	}
	return text
}

func (r Redactor) plain(text string) string {
	text = r.known.Replace(text)
	found := pii.ScanExcept(context.Background(), text, []string{pii.Email, pii.Phone, pii.Card, pii.IBAN, pii.SSN, pii.IP}, pii.Labelled()...)
	return pii.Substitute(text, found, func(pii.Finding) string { return mark })
}

// Value returns a copy with change applied to each text in it. After an error it is empty.
func Value[T any](value T, change func(string) string) (changed T, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal([]byte(pii.RewriteJSON(string(data), change)), &changed)
	}
	if err != nil {
		return *new(T), err
	}
	return changed, nil
}

// Package webhook sets off the automations that other programs call. It listens apart from the gateway,
// so that a tunnel to it exposes nothing else.
package webhook

import (
	"crypto/rand"
	"fmt"
	"net"

	"osagent/backend/internal/automation"
	"osagent/backend/protocol"
)

// secretPrefix marks a secret in the Standard Webhooks form, whose rest is base64.
const secretPrefix = "whsec_"

// Book has the webhooks' addresses and secrets. Any process may use it.
type Book struct {
	Automations automation.Book
	// Address returns the host and port in the settings.
	Address func() (string, error)
}

func (b Book) find(nameOrID string) (protocol.Automation, error) {
	found, err := b.Automations.Find(nameOrID)
	if err == nil && found.Plan.Webhook == nil {
		err = fmt.Errorf("%s is not a webhook", found.Plan.Name)
	}
	return found, err
}

// Access says how to call one.
func (b Book) Access(nameOrID string) (protocol.WebhookAccess, error) {
	found, err := b.find(nameOrID)
	if err != nil {
		return protocol.WebhookAccess{}, err
	}
	address, err := b.Address()
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	url := "http://" + net.JoinHostPort(host, port) + pathPrefix + found.ID
	return protocol.WebhookAccess{URL: url, Example: fmt.Sprintf(example, found.ID, url)}, err
}

// example has the time in its body, or else its second use would be a replay.
const example = `secret=$(osagent webhook secret %s)
body="{\"text\": \"Hello\", \"sent\": \"$(date)\"}"
signature=$(printf %%s "$body" | openssl dgst -sha256 -hmac "$secret" | sed 's/.* //')
curl -sS -H "X-Hub-Signature-256: sha256=$signature" --data-binary "$body" \
  '%s'`

// Secret returns a webhook's, which is made when it is first asked for. To rotate is to replace it at once.
func (b Book) Secret(nameOrID string, rotate bool) (secret protocol.WebhookSecret, err error) {
	found, err := b.find(nameOrID)
	if err != nil {
		return secret, err
	}
	fresh := secretPrefix + rand.Text() + rand.Text() // letters and digits, in a count that base64 needs no padding for
	err = b.Automations.DB.Raw(`INSERT INTO webhook_secrets VALUES (?, ?) ON CONFLICT DO UPDATE SET secret = iif(?, excluded.secret, secret) RETURNING secret`,
		found.ID, fresh, rotate).Scan(&secret.Secret).Error
	if err == nil && rotate {
		b.Automations.Changed()
	}
	return secret, err
}

// stored returns "" for one whose secret nobody has been shown.
func (b Book) stored(id string) (secret string, err error) {
	err = b.Automations.DB.Raw("SELECT secret FROM webhook_secrets WHERE automation_id = ?", id).Scan(&secret).Error
	return secret, err
}

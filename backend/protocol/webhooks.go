package protocol

// WebhookAccess says how to call a webhook.
type WebhookAccess struct {
	URL string `json:"url"`
	// Example is a script for a POSIX shell. It does not hold the secret.
	Example string `json:"example"`
}

// WebhookSecret is what a webhook's requests are signed with.
type WebhookSecret struct {
	Secret string `json:"secret"`
}

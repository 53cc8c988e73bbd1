package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tolerance is how far a signed time may be from ours.
const tolerance = 5 * time.Minute

const (
	githubHeader   = "X-Hub-Signature-256"
	standardHeader = "Webhook-Signature"
)

var (
	errUnsigned = errors.New("sign the request, with X-Hub-Signature-256, or with webhook-id, webhook-timestamp and webhook-signature")
	errWrong    = errors.New("the signature is not that of this body and this webhook's secret")
	errStale    = errors.New("webhook-timestamp is over five minutes from this computer's time; give it in seconds, and check both clocks")
)

func isSigned(header http.Header) bool {
	return header.Get(githubHeader) != "" || header.Get(standardHeader) != ""
}

func sign(key []byte, start string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(start))
	mac.Write(body)
	return mac.Sum(nil)
}

// verify checks a request's signature, and returns the marks of which a repeat would have one.
func verify(secret string, header http.Header, body []byte, now time.Time) ([]mark, error) {
	switch {
	case secret == "":
		return nil, errWrong
	case header.Get(standardHeader) != "":
		return verifyStandard(secret, header, body, now)
	}
	text, named := strings.CutPrefix(header.Get(githubHeader), "sha256=")
	if given, err := hex.DecodeString(text); !named || err != nil || !hmac.Equal(given, sign([]byte(secret), "", body)) {
		return nil, errWrong
	}
	// Only the body is signed, so a replay could bring any id.
	marks := []mark{markOf("body", body)}
	if id := header.Get("X-GitHub-Delivery"); id != "" {
		marks = append(marks, markOf("delivery", []byte(id)))
	}
	return marks, nil
}

func verifyStandard(secret string, header http.Header, body []byte, now time.Time) ([]mark, error) {
	id, sent := header.Get("Webhook-Id"), header.Get("Webhook-Timestamp")
	seconds, err := strconv.ParseInt(sent, 10, 64)
	if id == "" || err != nil {
		return nil, errUnsigned
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	want := []byte("v1," + base64.StdEncoding.EncodeToString(sign(key, id+"."+sent+".", body)))
	if err != nil || !slices.ContainsFunc(strings.Fields(header.Get(standardHeader)), func(given string) bool { return hmac.Equal([]byte(given), want) }) {
		return nil, errWrong
	} else if seconds < now.Add(-tolerance).Unix() || seconds > now.Add(tolerance).Unix() {
		return nil, errStale
	}
	return []mark{markOf("id", []byte(id))}, nil
}

package webhook

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"osagent/backend/internal/store"
	"osagent/internal/testenv"
)

func headers(pairs ...string) http.Header {
	header := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		header.Set(pairs[i], pairs[i+1])
	}
	return header
}

// Both signatures were made with openssl.
const (
	testSecret = "whsec_ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	testBody   = `{"build": "failed"}`
	byGitHub   = "sha256=5232faba053aae20d3e8f71dfc65607986e7e3fe56e3647f6778eddb27ae9fc8"
	byStandard = "v1,5JFVK6L5CtC4IGOKDbMAWzwOyMwNRcC8mUZMet8wT/A="
)

var testTime = time.Unix(1_800_000_000, 0)

func TestSignatures(t *testing.T) {
	standard := func(id, sent, signature string) http.Header {
		return headers("webhook-id", id, "webhook-timestamp", sent, "webhook-signature", signature)
	}
	for name, c := range map[string]struct {
		header http.Header
		late   time.Duration
		want   error
	}{
		"GitHub":          {header: headers(githubHeader, byGitHub), late: time.Hour},
		"cut short":       {header: headers(githubHeader, byGitHub[:len(byGitHub)-2]), want: errWrong},
		"with more":       {header: headers(githubHeader, byGitHub+"zz"), want: errWrong},
		"empty":           {header: headers(githubHeader, "sha256="), want: errWrong},
		"standard":        {header: standard("a", "1800000000", byStandard), late: tolerance},
		"one of several":  {header: standard("a", "1800000000", "v1,old v1a,other "+byStandard)},
		"old":             {header: standard("a", "1800000000", byStandard), late: tolerance + time.Second, want: errStale},
		"from the future": {header: standard("a", "1800000000", byStandard), late: -tolerance - time.Second, want: errStale},
		"another id":      {header: standard("b", "1800000000", byStandard), want: errWrong},
		"another time":    {header: standard("a", "1800000001", byStandard), want: errWrong},
		"no time":         {header: standard("a", "", byStandard), want: errUnsigned},
	} {
		if _, err := verify(testSecret, c.header, []byte(testBody), testTime.Add(c.late)); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func FuzzOnlyTheSignedBodyPasses(f *testing.F) {
	f.Add(byGitHub, "", "", "", "payload=%zz", "push")
	f.Add("", byStandard, "a", "1800000000", testBody+" ", "\n")
	f.Fuzz(func(t *testing.T, github, standard, id, sent, body, event string) {
		header := headers(githubHeader, github, standardHeader, standard, "webhook-id", id, "webhook-timestamp", sent, "X-GitHub-Event", event)
		if _, err := verify(testSecret, header, []byte(body), testTime); err == nil && body != testBody {
			t.Error("it passed")
		}
		if cause := firingOf(header, []byte(body)).Cause; len(cause) > 60 {
			t.Error(cause)
		}
	})
}

func TestTheOldestMarksAreForgottenFirst(t *testing.T) {
	kept, err := store.InMemory()
	testenv.Must(t, err)
	defer func() { testenv.Must(t, kept.Close()) }()
	db := kept.DB()
	testenv.Must(t, db.Exec("INSERT INTO automations (id, name, kind, plan, paused, problem) VALUES ('a', 'a', 'webhook', '{}', 0, '')").Error)
	for i := range byte(4) {
		testenv.Must(t, remember(db, "a", []mark{{i}}, testTime.Add(time.Duration(i)*time.Second)))
	}
	testenv.Must(t, forgetBeyond(db, "a", 2))
	for i := range byte(4) {
		if repeat, err := isRepeat(db, "a", []mark{{i}}); err != nil || repeat != (i >= 2) {
			t.Errorf("mark %d: %t, %v", i, repeat, err)
		}
	}
}

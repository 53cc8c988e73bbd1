package automation

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

var hints = map[string]string{
	"every Friday at five, summarise this week's notes": `"prompt":"summarise this week's notes","when":"every Friday at five"`,
	"Check the site every 30 minutes":                   `{"name":"Check the site","prompt":"Check the site","when":"every 30 minutes"}`,
	"back up the notes in docs daily at 6pm.":           `"prompt":"back up the notes in docs","when":"daily at 6pm"`,
	"Remind me tomorrow at 9 to call the bank":          `"prompt":"Remind me to call the bank","when":"tomorrow at 9"`,
	"in 2 hours, empty the build folder":                `"prompt":"empty the build folder","when":"in 2 hours"`,
	"each morning at 8 list what is due":                `"prompt":"list what is due","when":"each morning at 8"`,
	"sort whatever lands in Downloads into folders":     `"name":"sort whatever lands in Downloads",`,
	"sort whatever lands in downloads":                  `"prompt":"sort whatever lands in downloads","watch":"~/Downloads"`,
	"Whenever a PDF arrives in ~/Scans, rename it":      `"watch":"~/Scans"`,
	"when a new invoice is added, file it":              "later",
	"write a script that runs every hour":               "later",
	"sample it every 5 minutes and plot that":           "later",
	"tidy up every other Friday":                        "later",

	"": "", "sort my Downloads folder": "", "summarise the weekly report": "", "rename every photo by its date": "", "total the sales for each month": "",
	"remind me what this script does": "", "what did I download in the last 2 hours?": "", "How do I run a script every day at 9?": "",
}

func TestOnlyAPlainRequestForLaterWorkGetsItsCall(t *testing.T) {
	for message, want := range hints {
		later, call := Suggest(message, time.Now())
		if later != (want != "") || (call == nil) != (want == "" || want == "later") || call != nil && !strings.Contains(call.Arguments, want) {
			t.Errorf("%q gives %v, %+v", message, later, call)
		}
	}
}

func FuzzSuggest(f *testing.F) {
	for message := range hints {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		if _, call := Suggest(message, time.Now()); call != nil && !json.Valid([]byte(call.Arguments)) {
			t.Errorf("%q gives %+v", message, call)
		}
	})
}

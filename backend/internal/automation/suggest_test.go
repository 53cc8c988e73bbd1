package automation

import "testing"

func TestOnlyAMessageAboutLaterWorkGetsAHint(t *testing.T) {
	for want, messages := range map[string][]string{
		scheduleHint: {
			"every Friday at five, summarise this week's notes", "Check the site every 30 minutes", "back up my notes daily at 6pm", "Remind me to stretch at 3",
			"in 2 hours, empty the build folder", "each morning at 8 list what is due",
		},
		watchHint: {"sort whatever lands in Downloads", "Whenever a PDF arrives in Scans, rename it", "watch my Downloads folder", "when a new invoice is added, file it"},
		"": {
			"", "sort my Downloads folder", "summarise the weekly report", "rename every photo by its date", "total the sales for each month",
			"remind me what this script does", "what did I download in the last 2 hours?", "when was this file added?",
		},
	} {
		for _, message := range messages {
			if got := Hint(message); got != want {
				t.Errorf("%q gets %.30q", message, got)
			}
		}
	}
}

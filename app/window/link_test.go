package window

import "testing"

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	for link, want := range map[string]string{
		"https://example.org/wiki/Go_(game)?q=~a;b": "https://example.org/wiki/Go_(game)?q=~a;b",
		`HTTP://example.org/?a=" --flag`:            "http://example.org/?a=%22%20--flag",
		"file:///bin/sh":                            "",
		"http:program":                              "",
	} {
		if got, err := webAddress(link); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: %q, %v", link, got, err)
		}
	}
}

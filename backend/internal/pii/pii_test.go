package pii

import (
	"strings"
	"testing"
)

func redacted(t *testing.T, text string) string {
	return Substitute(text, Scan(t.Context(), text), func(f Finding) string { return "<" + f.Category + ">" })
}

func TestWhatIsFound(t *testing.T) {
	keyBlock := "-----BEGIN RSA PRIVATE" + " KEY-----\r\nProc-Type: 4\r\nAAAA\r\n-----END RSA PRIVATE KEY-----"
	for text, want := range map[string]string{
		"'a.b+c@example.co.uk', josé.o'x@exämple.org.":                           "'<EMAIL>', <EMAIL>.",
		"+44 20 7946 0958; +1 (202) 555-0143; +12025550143":                      "<PHONE>; <PHONE>; <PHONE>",
		"(202) 555-0143,202.555.0143,202\u2013555\u20130143":                     "<PHONE>,<PHONE>,<PHONE>",
		"020 7946 0958 or 01 99 00 12 34 or 030/23125123":                        "<PHONE> or <PHONE> or <PHONE>",
		"\x1b[32m4111111111111111\x1b[0m \x1b[1ma@example.com":                   "\x1b[32m<CARD>\x1b[0m \x1b[1m<EMAIL>",
		`"to\na@example.com\t202-555-0143"`:                                      `"to\n<EMAIL>\t<PHONE>"`,
		"Phone: 2025550143":                                                      "Phone: <PHONE>",
		"202-555-0143 202-555-0144":                                              "<PHONE> <PHONE>",
		"4111 1111 1111 1111 12/29, 378282246310005":                             "<CARD> 12/29, <CARD>",
		"1999 5555-5555-5555-4444 123;4111\u00a01111\u00a01111\u00a01111":        "1999 <CARD> 123;<CARD>",
		"DE89 3704 0044 0532 0130 00 EUR, gb82west12345698765432":                "<IBAN> EUR, <IBAN>",
		"078-05-1120, SSN: 078051120":                                            "<SSN>, SSN: <SSN>",
		"192.0.2.7:80, [2001:db8::1]:443, from 2001:db8::2: no":                  "<IP>:80, [<IP>]:443, from <IP>: no",
		"key=AKIA" + strings.Repeat("X", 16):                                     "key=<SECRET>",
		"ghp_" + strings.Repeat("x", 36) + " sk-proj-" + strings.Repeat("x", 30): "<SECRET> <SECRET>",
		"postgres://app:hunter2@db/x":                                            "postgres://app:<SECRET>@db/x",
		"a\n" + keyBlock + "\nb":                                                 "a\n<SECRET>\nb",
	} {
		if got := redacted(t, text); got != want {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"4111 1111 1111 1112", "0.4111111111111111", "1700000000004", "DE89 3704", "DE88370400440532013000", "DE893704004405320130001",
		"000-12-3456 900-12-3456 1-078-05-1120", "2024-01-15 10:30:00+01:00", "01.02.2024 10:30", "03/04/24 10 45", "2024-01-02 030405",
		"1.2.3.4.5 v1.2.3.4 999.1.1.1 127.0.0.1 255.255.255.0", "std::vector a[::2] 12:30:45 00:1a:2b:3c:4d:5e", "logo@2x.png react@19.3.1",
		"+51.5073509", "1 234 567.89", "02134-1234", "550e8400-e29b-41d4-a716-446655440000", "task-abcdefghijklmnopqrstuvwxyzabcdefghij", "978-0-306-40615-7",
	} {
		if got := redacted(t, text); got != text {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a@example.com +44 (0)20 7946 0958 4111 1111 1111 1111 DE89 3704 0044 0532 0130 00 ::ffff:192.0.2.1 tel 078-05-1120")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, found := range Join(append(Scan(t.Context(), text, Labelled()...), NewWords("NAME", []string{"é", "tel"}).Find(text)...)) {
			if found.Start < end || found.End <= found.Start || found.End > len(text) {
				t.Fatalf("%+v follows %d", found, end)
			}
			end = found.End
		}
	})
}

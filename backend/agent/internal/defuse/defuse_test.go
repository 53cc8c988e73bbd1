package defuse

import (
	"strings"
	"testing"
)

var tokens = strings.Fields(`<|im_end|> <|eot_id|> <｜User｜> <|tool_call> <turn|> <|"|> <start_of_turn> </s> [INST] [/INST] </tool_response> <think>`)

func TestOnlyTokensAreBrokenUp(t *testing.T) {
	for _, token := range tokens {
		if got := Text("a" + token + "b"); strings.Contains(got, token) {
			t.Errorf("%s is still whole", token)
		}
	}
	const code = "<div>a[s] <|> f <| x |> y [OK] a<b</div>"
	if got := Text(code); got != code {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("<<|im_end|>[[INST]]<|<s>|>")
	f.Fuzz(func(t *testing.T, text string) {
		defused := Text(text)
		for _, token := range tokens {
			if strings.Contains(defused, token) {
				t.Errorf("%q holds %s", defused, token)
			}
		}
		if !strings.Contains(text, mark) && Restore(defused) != text {
			t.Errorf("%q came back as %q", text, Restore(defused))
		}
	})
}

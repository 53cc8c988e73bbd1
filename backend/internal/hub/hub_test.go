package hub

import (
	"strings"
	"testing"
)

var references = map[string]Reference{
	" a/b ":                            {Repository: "a/b"},
	"hf.co/a/b:Q8_0":                   {Repository: "a/b", Quantization: "Q8_0"},
	"a/b/Q4/m.gguf":                    {Repository: "a/b", Path: "Q4/m.gguf"},
	"https://huggingface.co/a/b/":      {Repository: "a/b"},
	"https://mirror.test/a/b/tree/v2":  {Repository: "a/b", Revision: "v2"},
	"hf.co/a/b?show_file_info=m.gguf":  {Repository: "a/b", Path: "m.gguf"},
	"hf.co/a/b/blob/refs%2Fpr%2F1/m n": {Repository: "a/b", Revision: "refs/pr/1", Path: "m n"},
	"https://elsewhere.test/a/b":       {},
	"../b":                             {},
	"a":                                {},
}

func TestParse(t *testing.T) {
	for text, want := range references {
		if got, err := (Hub{Endpoint: "https://mirror.test"}).Parse(text); got != want || (err != nil) != (want == Reference{}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range references {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reference, err := Hub{}.Parse(text)
		if name := reference.Repository; err == nil && (strings.Count(name, "/") != 1 || strings.ContainsAny(name, `\:?#%`) || strings.Contains("/"+name, "/.")) {
			t.Errorf("the repository %q is not a safe folder", name)
		}
		if parts, err := chooseParts([]File{{Path: "m-Q4_0.gguf"}}, reference); err == nil && len(parts) != 1 {
			t.Errorf("chose %v", parts)
		}
	})
}

func TestTheUsualQuantizationIsChosenUnlessAnotherIsAskedFor(t *testing.T) {
	for asked, want := range map[string]string{"": "m-Q4_K_M.gguf", "ud-q4_k_m": "m-UD-Q4_K_M.gguf", "F16": "m.f16.gguf", "Q4_K": ""} {
		if got := chooseQuantization([]string{"m-BF16.gguf", "m-UD-Q4_K_M.gguf", "m-Q4_K_M.gguf", "m.f16.gguf"}, asked); got != want {
			t.Errorf("%q: %q", asked, got)
		}
	}
}

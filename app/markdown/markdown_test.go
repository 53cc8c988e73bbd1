package markdown

import (
	"strings"
	"testing"

	"osagent/app/styled"
)

func shown(lines []styled.Line) (text string) {
	for _, line := range lines {
		text += strings.TrimRight(line.String(), " ") + "\n"
	}
	return text
}

// streamed sets source as it arrives in pieces of one size.
func streamed(source string, size int) string {
	var stream Stream
	var lines []styled.Line
	for ; source != ""; source = source[min(size, len(source)):] {
		stream.Write(source[:min(size, len(source))])
		final, _ := stream.Take(30)
		lines = append(lines, final...)
	}
	return shown(append(lines, stream.End(30)...))
}

var samples = map[string]string{
	"src/*.go and lib/*.go\n2*3*4 ~/a:~/b\nC:\\me\\_old\\(x)":   "src/*.go and lib/*.go\n2*3*4 ~/a:~/b\nC:\\me\\_old\\(x)\n",
	"3. a\n7. b\n\nand\n\n1. c\n1. d":                           "3. a\n7. b\n\nand\n\n1. c\n2. d\n",
	"|a|b|\n|-|-|\n|ls|wc|counts|":                              "a   b\n──  ─────────\nls  wc|counts\n",
	"# Title\n\n**a** *b* `c` ~~d~~ [e](http://f) &amp;\n":      "Title\n\na b c d e (http://f) &\n",
	"1. one two three four five six seven\n   - in\n2. next\n":  "1. one two three four five six\n   seven\n   ◦ in\n2. next\n",
	"- a\n\n  ```sh\n  ls **\n\n  # no title\n  ```\n-\n- b":    "• a\n\n  ```sh\n  ls **\n\n  # no title\n  ```\n•\n• b\n",
	"> one\n> two\n\nafter\n---\n":                              "│ one\n│ two\n\nafter\n" + strings.Repeat("─", 30) + "\n",
	"Sizes:\n| a | b |\n|---|--:|\n| 写真 | 1 |\n| x | 200 |\n":   "Sizes:\na       b\n────  ───\n写真    1\nx     200\n",
	"a|b|c|d\n-|-|-|-\n123456789|123456789|123456789|123456789": "a: 123456789\nb: 123456789\nc: 123456789\nd: 123456789\n",
	"__init__.py in C:\\Users\\.x <b>\n[1]: http://kept\n":      "__init__.py in C:\\Users\\.x <b>\n[1]: http://kept\n",
	"```\nnever closed\r\n\x1b[2J":                              "```\nnever closed\n\\x1b[2J\n",
	"see /a/path/that/is/longer/than/any/row now":               "see\n/a/path/that/is/longer/than/any/row\nnow\n",
}

func TestItIsSetAlikeHoweverItArrives(t *testing.T) {
	for source, want := range samples {
		for _, size := range []int{1, 3, 1000} {
			if got := streamed(source, size); got != want {
				t.Errorf("%q in pieces of %d:\n%s\nwant:\n%s", source, size, got, want)
			}
		}
	}
}

func TestLinesSettleBeforeTheirBlockEnds(t *testing.T) {
	var stream Stream
	stream.Write("```go\nfunc f() {} // one\nsecond")
	final, rest := stream.Take(30)
	if shown(final) != "```go\nfunc f() {} // one\n" || shown(rest) != "second\n" || !strings.HasPrefix(final[1].Render(true), "\x1b[35mfunc") {
		t.Errorf("final %q, rest %q", final, rest)
	}
}

func FuzzStream(f *testing.F) {
	for source := range samples {
		f.Add(source, uint8(2))
	}
	f.Fuzz(func(t *testing.T, source string, size uint8) {
		got, whole := streamed(source, int(size)+1), streamed(source, len(source))
		if strings.ContainsFunc(got, styled.Unprintable) {
			t.Errorf("%q reaches the terminal", got)
		}
		if letter := "Q"; strings.Count(got, letter) < strings.Count(whole, letter) {
			t.Errorf("streaming lost text:\n%s\nof:\n%s", got, whole)
		}
	})
}

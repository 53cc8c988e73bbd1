package model

import (
	"errors"
	"testing"
)

func TestOverflowsAreReadWithTheirNumbers(t *testing.T) {
	for body, want := range map[string][2]int{
		`{"error":{"type":"exceed_context_size_error","message":"x","n_prompt_tokens":5299,"n_ctx":4096}}`:            {4096, 5299},
		`request (5299 tokens) exceeds the available context size (4096 tokens), try increasing it`:                   {4096, 5299},
		`{"error":{"message":"prompt is too long: 5299 tokens \u003e 4096 maximum"}}`:                                 {4096, 5299},
		`This model's maximum context length is 4,096 tokens. However, your messages resulted in 5299 tokens.`:        {4096, 5299},
		`maximum context length is 4096 tokens. However, you requested about 5299 tokens`:                             {4096, 5299},
		`You passed 5299 input tokens. However, the model's context length is only 4096 tokens`:                       {4096, 5299},
		`[{"error":{"message":"The input token count (5299) exceeds the maximum number of tokens allowed (4096)."}}]`: {4096, 5299},
		`The number of tokens to keep is greater than the context length (n_keep: 5299 >= n_ctx: 4096)`:               {4096, 0},
		`{"error":{"code":"context_length_exceeded","message":"Your input exceeds the context window"}}`:              {},
		`{"error":"prompt is longer than the context length"}`:                                                        {},
	} {
		err := serverError(400, nil, []byte(body))
		if !errors.Is(err, ErrContextOverflow) || [2]int{err.ContextWindow, err.PromptTokens} != want {
			t.Errorf("%s: %#v", body, err)
		}
	}
}

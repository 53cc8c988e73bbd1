package gguf

import "cmp"

// at returns a layer's value of one of the architecture's keys, or 0.
func (m Metadata) at(key string, layer int64) int64 {
	values := m.numbers[m.architecture+"."+key]
	if len(values) == 0 {
		return 0
	}
	return values[min(layer, int64(len(values)-1))]
}

// ContextSize is the window that the model was trained for, or 0 if it does not say.
func (m Metadata) ContextSize() int { return int(m.at("context_length", 0)) }

// ActiveShare estimates the share of the weights that one token uses.
func (m Metadata) ActiveShare() float64 {
	experts, used := m.at("expert_count", 0), m.at("expert_used_count", 0)
	if used == 0 || used >= experts {
		return 1
	}
	const sharedByAll = 0.08
	return sharedByAll + (1-sharedByAll)*float64(used)/float64(experts)
}

// ContextBytes estimates the memory for a context of so many tokens, at 16 bits a
// value. Of the total, rolling is in recurrent and sliding-window layers: these
// cannot be rewound, so each of the server's checkpoints holds a copy of them.
func (m Metadata) ContextBytes(tokens int) (total, rolling int64) {
	const batch, most = 512, 1 << 50
	var full, rolled float64
	for layer := range min(m.at("block_count", 0)-m.at("attention.shared_kv_layers", 0), longestKept) {
		heads := m.at("attention.head_count", layer)
		width := m.at("embedding_length", 0) / max(heads, 1)
		if len(m.numbers[m.architecture+".attention.head_count_kv"]) > 0 {
			heads = m.at("attention.head_count_kv", layer)
		}
		key, value := cmp.Or(m.at("attention.key_length", 0), width), cmp.Or(m.at("attention.value_length", 0), width)
		switch interval := m.at("full_attention_interval", 0); {
		case heads == 0 || interval > 0 && (layer+1)%interval != 0:
			inner, state := float64(m.at("ssm.inner_size", 0)), float64(m.at("ssm.state_size", 0))
			convolution := float64(max(m.at("ssm.conv_kernel", 0)-1, 0)) * (inner + 2*float64(m.at("ssm.group_count", 0))*state)
			rolled += 4 * (inner*state + convolution)
		case m.slides(layer):
			key, value = cmp.Or(m.at("attention.key_length_swa", 0), key), cmp.Or(m.at("attention.value_length_swa", 0), value)
			rolled += 2 * float64(heads*(key+value)) * float64(min(int64(tokens), m.at("attention.sliding_window", 0)+batch))
		default:
			full += 2 * float64(heads*(key+value)) * float64(tokens)
		}
	}
	return int64(min(full+rolled, most)), int64(min(rolled, most))
}

// slides reports whether a layer sees only a window. Where that is unknown it is
// taken to see everything, which needs more memory.
func (m Metadata) slides(layer int64) bool {
	const key = "attention.sliding_window_pattern"
	if m.at("attention.sliding_window", 0) == 0 {
		return false
	}
	if len(m.numbers[m.architecture+"."+key]) > 1 {
		return m.at(key, layer) != 0
	}
	// These files leave the pattern to llama.cpp.
	period := cmp.Or(m.at(key, 0), map[string]int64{"gemma2": 2, "gemma3": 6, "gemma3n": 5, "gpt-oss": 2, "cohere2": 4}[m.architecture])
	return period > 0 && (layer+1)%period != 0
}

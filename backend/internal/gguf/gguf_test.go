package gguf

import (
	"bytes"
	"encoding/binary"
	"testing"

	"osagent/internal/testenv"
)

// header encodes a GGUF header whose numbers are all arrays or single values of 32 bits.
func header(architecture string, numbers map[string][]uint32) []byte {
	order := binary.LittleEndian
	text := func(data []byte, text string) []byte {
		return append(order.AppendUint64(data, uint64(len(text))), text...)
	}
	data := order.AppendUint64(order.AppendUint64([]byte("GGUF\x03\x00\x00\x00"), 0), uint64(len(numbers)+1))
	data = text(order.AppendUint32(text(data, "general.architecture"), stringType), architecture)
	for key, values := range numbers {
		if data = text(data, architecture+"."+key); len(values) > 1 {
			data = order.AppendUint64(order.AppendUint32(order.AppendUint32(data, arrayType), 4), uint64(len(values)))
		} else {
			data = order.AppendUint32(data, 4)
		}
		for _, value := range values {
			data = order.AppendUint32(data, value)
		}
	}
	return data
}

func layers(more map[string][]uint32) map[string][]uint32 {
	more["block_count"], more["embedding_length"], more["attention.head_count"] = []uint32{4}, []uint32{512}, []uint32{8}
	return more
}

func TestContextMemoryFollowsEachKindOfLayer(t *testing.T) {
	const tokens, perToken = 8192, 2 * 8 * (64 + 64)
	const full, window, state = tokens * perToken, 1024 * perToken, 4 * 1024 * 16
	for architecture, c := range map[string]struct {
		keys           map[string][]uint32
		total, rolling int64
	}{
		"plain":    {map[string][]uint32{}, 4 * full, 0},
		"grouped":  {map[string][]uint32{"attention.head_count_kv": {2}}, full, 0},
		"interval": {map[string][]uint32{"full_attention_interval": {4}, "ssm.inner_size": {1024}, "ssm.state_size": {16}}, full + 3*state, 3 * state},
		"bylayer":  {map[string][]uint32{"attention.head_count_kv": {0, 8, 0, 8}, "ssm.inner_size": {1024}, "ssm.state_size": {16}}, 2*full + 2*state, 2 * state},
		"gemma2":   {map[string][]uint32{"attention.sliding_window": {512}}, 2*full + 2*window, 2 * window},
		"shared":   {map[string][]uint32{"attention.sliding_window": {512}, "attention.sliding_window_pattern": {1, 1, 0, 1}, "attention.shared_kv_layers": {1}}, full + 2*window, 2 * window},
	} {
		metadata, err := parse(bytes.NewReader(header(architecture, layers(c.keys))))
		if total, rolling := metadata.ContextBytes(tokens); err != nil || total != c.total || rolling != c.rolling {
			t.Errorf("%s: %d and %d, %v; want %d and %d", architecture, total, rolling, err, c.total, c.rolling)
		}
	}
}

func TestARealModelIsReadAsLlamaCppReadsIt(t *testing.T) {
	metadata, err := Read(testenv.Model(t))
	if total, _ := metadata.ContextBytes(8192); err != nil || metadata.ContextSize() != 8192 || total != 180<<20 {
		t.Errorf("a window of %d takes %d bytes, %v", metadata.ContextSize(), total, err)
	}
}

func BenchmarkRead(b *testing.B) {
	for path := testenv.Model(b); b.Loop(); {
		_, err := Read(path)
		testenv.Must(b, err)
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(header("gemma2", layers(map[string][]uint32{"attention.sliding_window": {512}, "attention.head_count_kv": {0, 8}, "ssm.state_size": {16}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		metadata, _ := parse(bytes.NewReader(data))
		if total, rolling := metadata.ContextBytes(4096); rolling < 0 || total < rolling || metadata.ContextSize() < 0 || metadata.ActiveShare() <= 0 {
			t.Errorf("%d and %d bytes from %+v", total, rolling, metadata)
		}
	})
}

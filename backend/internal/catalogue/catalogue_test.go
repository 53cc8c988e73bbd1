package catalogue

import (
	"testing"

	"osagent/backend/internal/hardware"
)

func TestRecommendation(t *testing.T) {
	const gb = 1 << 30
	for machine, want := range map[hardware.Machine]string{
		{}:                           "qwen3.5-4b",
		{Cores: 4, Memory: 7.5 * gb}: "qwen3.5-4b",
		{Cores: 4, Memory: 32 * gb}:  "qwen3.5-4b",
		{Cores: 16, Memory: 64 * gb}: "qwen3.5-9b",
		{Cores: 8, Memory: 8 * gb, GPU: hardware.GPU{Name: "Apple M1"}}:                 "qwen3.5-4b",
		{Cores: 8, Memory: 16 * gb, GPU: hardware.GPU{Name: "Apple M2"}}:                "qwen3.5-9b",
		{Cores: 12, Memory: 32 * gb, GPU: hardware.GPU{Name: "Apple M2 Max"}}:           "qwen3.8-27b",
		{Cores: 8, Memory: 32 * gb, GPU: hardware.GPU{Name: "card", Memory: 8 * gb}}:    "qwen3.5-9b",
		{Cores: 8, Memory: 31.5 * gb, GPU: hardware.GPU{Name: "card", Memory: 24 * gb}}: "qwen3.8-27b",
	} {
		if got := Recommend(machine); got.ID != want || len(got.SHA256) != 64 || machine.Memory > 0 && got.Memory() > machine.Budget() {
			t.Errorf("%+v: %+v", machine, got)
		}
	}
}

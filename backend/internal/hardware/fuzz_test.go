package hardware

import (
	"testing"
)

func FuzzListsOfCards(f *testing.F) {
	f.Add("Available devices:\n  Vulkan0: A (B) (8192 MiB, 100 MiB free)\nRTX, 999999999 MiB\n")
	f.Fuzz(func(t *testing.T, listing string) {
		for _, card := range append(serverDevices(listing), nvidiaCards(listing)...) {
			if card.Memory < 0 || card.Name == "" {
				t.Errorf("%+v", card)
			}
		}
	})
}

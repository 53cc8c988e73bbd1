package prose

import "testing"

func TestSizesAreWordedAsInTheWindow(t *testing.T) {
	for bytes, want := range map[int64]string{
		0: "0 B", 1023: "1023 B", 1024: "1 KB", 1280: "1.3 KB", 15_700: "15.3 KB", 409_600: "400 KB", 200 << 20: "200 MB", 5 << 29: "2.5 GB", 2048 << 40: "2048 TB",
	} {
		if got := Size(bytes); got != want {
			t.Errorf("%d is %q, want %q", bytes, got, want)
		}
	}
}

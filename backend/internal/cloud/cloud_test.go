package cloud

import "testing"

func TestPlaceholders(t *testing.T) {
	for _, c := range []struct {
		what, system, name string
		flags              uint32
		want               bool
	}{
		{"dataless and compressed", "darwin", "a.jpg", 0x40000020, true},
		{"only compressed", "darwin", "a.jpg", 0x20, false},
		{"an old stub", "darwin", ".a.jpg.icloud", 0, true},
		{"online only", "windows", "a.jpg", 0x501620, true},
		{"kept on this device", "windows", "a.jpg", 0x80420, false},
		{"another system's flag", "linux", "notes.icloud", 0x40000000, false},
	} {
		if placeholder(c.system, c.name, c.flags) != c.want {
			t.Errorf("%s: want %v", c.what, c.want)
		}
	}
}

package hotkey

import (
	"fmt"
	"strconv"
	"strings"
)

// codes is a key, or a set of modifiers, as each system numbers it.
type codes struct{ x11, windows, mac uint32 }

type combination struct{ modifiers, key codes }

const keysymF1 = 0xffbe

var (
	control, shift = codes{1 << 2, 0x2, 0x1000}, codes{1 << 0, 0x4, 0x200}
	alt, super     = codes{1 << 3, 0x1, 0x800}, codes{1 << 6, 0x8, 0x100}

	modifierNames = map[string]codes{
		"ctrl": control, "control": control, "shift": shift, "alt": alt, "option": alt,
		"super": super, "cmd": super, "command": super, "win": super, "meta": super,
	}
	namedKeys = map[string]codes{
		"space": {0x20, 0x20, 49}, "enter": {0xff0d, 0x0d, 36}, "return": {0xff0d, 0x0d, 36}, "tab": {0xff09, 0x09, 48},
		"`": {'`', 0xc0, 50}, ",": {',', 0xbc, 43}, ".": {'.', 0xbe, 47}, "/": {'/', 0xbf, 44}, ";": {';', 0xba, 41},
	}
	keysymNames = map[uint32]string{
		0x20: "space", 0xff0d: "Return", 0xff09: "Tab", '`': "grave", ',': "comma", '.': "period", '/': "slash", ';': "semicolon",
	}
	// macOS numbers keys by their place on a US keyboard.
	macLetters      = [...]uint32{0, 11, 8, 2, 14, 3, 5, 4, 34, 38, 40, 37, 46, 45, 31, 35, 12, 15, 1, 17, 32, 9, 13, 7, 16, 6}
	macDigits       = [...]uint32{29, 18, 19, 20, 21, 23, 22, 26, 28, 25}
	macFunctionKeys = [...]uint32{122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111}
)

func parse(text string) (combination, error) {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(text, " ", "")), "+")
	var parsed combination
	for _, name := range names[:len(names)-1] {
		modifier, known := modifierNames[name]
		if !known {
			return combination{}, fmt.Errorf("%q in the hotkey %q is not Ctrl, Shift, Alt or Super", name, text)
		}
		held := parsed.modifiers
		parsed.modifiers = codes{held.x11 | modifier.x11, held.windows | modifier.windows, held.mac | modifier.mac}
	}
	name := names[len(names)-1]
	if key, isFunctionKey := functionKey(name); isFunctionKey {
		parsed.key = key
		return parsed, nil
	}
	var known bool
	if parsed.key, known = typingKey(name); !known {
		return combination{}, fmt.Errorf("the hotkey %q must end in a letter, a digit, F1 to F12, Space, Enter, Tab or one of ` , . / ;", text)
	}
	if parsed.modifiers == (codes{}) || parsed.modifiers == shift {
		return combination{}, fmt.Errorf("the hotkey %q would stop that key from typing; add Ctrl, Alt or Super", text)
	}
	return parsed, nil
}

func functionKey(name string) (codes, bool) {
	digits, hasPrefix := strings.CutPrefix(name, "f")
	number, err := strconv.Atoi(digits)
	if !hasPrefix || err != nil || number < 1 || number > len(macFunctionKeys) {
		return codes{}, false
	}
	index := uint32(number - 1)
	return codes{keysymF1 + index, 0x70 + index, macFunctionKeys[index]}, true
}

func typingKey(name string) (codes, bool) {
	if len(name) == 1 {
		switch c := uint32(name[0]); {
		case c >= 'a' && c <= 'z':
			return codes{c, c - 'a' + 'A', macLetters[c-'a']}, true
		case c >= '0' && c <= '9':
			return codes{c, c, macDigits[c-'0']}, true
		}
	}
	key, known := namedKeys[name]
	return key, known
}

// trigger writes the combination as the XDG shortcuts specification does.
func (c combination) trigger() string {
	var names []string
	for i, modifier := range []codes{control, alt, shift, super} {
		if c.modifiers.x11&modifier.x11 != 0 {
			names = append(names, []string{"CTRL", "ALT", "SHIFT", "LOGO"}[i])
		}
	}
	name, isNamed := keysymNames[c.key.x11]
	if !isNamed && c.key.x11 >= keysymF1 {
		name = fmt.Sprint("F", c.key.x11-keysymF1+1)
	} else if !isNamed {
		name = string(rune(c.key.x11))
	}
	return strings.Join(append(names, name), "+")
}

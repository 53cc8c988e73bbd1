package window

import "time"

// settle is how long after the toolkit's hint the focus is checked. It is checked
// again at that pace while the keyboard is borrowed or something is dragged.
const settle = 100 * time.Millisecond

func (f *frame) focusHint(gained bool) {
	select {
	case f.focusHints <- gained:
	default:
	}
}

// followFocus reports the focus, and hides the overlay when the user turns to something else.
func (f *frame) followFocus() {
	var check <-chan time.Time
	var dragging bool
	for {
		var undecided bool
		select {
		case gained := <-f.focusHints:
			if undecided = !gained; gained {
				dragging = false
				f.change(func() { f.state.Focused, f.hadFocus = f.state.Visible, f.state.Visible })
			}
		case <-check:
			f.change(func() { undecided, dragging = f.afterBlur(dragging) })
		}
		if check = nil; undecided {
			check = time.After(settle)
		}
	}
}

func (f *frame) afterBlur(wasDragging bool) (undecided, dragging bool) {
	if !f.state.Visible {
		return false, false
	}
	if f.state.Focused = f.native.focused(); f.state.Focused {
		return true, false
	}
	if !f.isOverlay() || !f.hadFocus || f.pinned || f.dialogs > 0 {
		return false, false
	}
	switch held, over := f.native.pointer(); {
	case held: // a file may be on its way here
		return true, true
	case wasDragging && over:
		f.native.present()
	default:
		f.conceal()
	}
	return false, false
}

package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
)

// Option is one thing to pick.
type Option struct{ Title, Detail string }

// MenuRows lists options, or as many as fit around the one in hand, which may be -1 for none.
func MenuRows(options []Option, inHand, height int) (rows []styled.Line) {
	const widestTitle = 40
	height, column := max(height, 1), 0
	first := max(min(inHand-height/2, len(options)-height), 0)
	shown := options[first:min(first+height, len(options))]
	for _, option := range shown {
		column = max(column, min(styled.Plain.Line(option.Title).Width(), widestTitle))
	}
	for i, option := range shown {
		row := styled.Spaces(2).Add(styled.Plain, option.Title)
		if first+i == inHand {
			row = (styled.Bold | styled.Cyan).Line("› " + option.Title)
		}
		if option.Detail != "" {
			row = row.Join(styled.Spaces(max(column+4-row.Width(), 2))).Add(styled.Faint, option.Detail)
		}
		rows = append(rows, row)
	}
	return rows
}

// menu is a Pick in progress. Typing narrows it.
type menu struct {
	options []Option
	filter  Editor
	// matches indexes options, and inHand matches.
	matches []int
	inHand  int
}

// narrow puts the options that match by their title first.
func (m *menu) narrow() {
	wanted := strings.ToLower(m.filter.Text())
	var byDetail []int
	m.matches, m.inHand = nil, 0
	for i, option := range m.options {
		if strings.Contains(strings.ToLower(option.Title), wanted) {
			m.matches = append(m.matches, i)
		} else if strings.Contains(strings.ToLower(option.Detail), wanted) {
			byDetail = append(byDetail, i)
		}
	}
	m.matches = append(m.matches, byDetail...)
}

func (m *menu) rows(height int) []styled.Line {
	var shown []Option
	for _, i := range m.matches {
		shown = append(shown, m.options[i])
	}
	height = min(height, 12)
	help := "↑↓ move · Enter picks · type to search · Esc goes back"
	if m.filter.Text() != "" {
		help = fmt.Sprintf("%d with “%s” · Backspace widens", len(shown), m.filter.Text())
	} else if len(shown) > height {
		help = fmt.Sprintf("%d of %d · %s", m.inHand+1, len(shown), help)
	}
	return append(MenuRows(shown, m.inHand, height), styled.Faint.Line("  "+help))
}

// Choose is Pick, and leaves the choice in the scrollback.
func (c *Console) Choose(title string, options []Option, usual int) (int, error) {
	at, err := c.Pick(title, options, usual)
	if err == nil && c.Live() {
		c.echo(title, options[at].Title)
	}
	return at, err
}

// Pick returns the index of the option that the user picks, starting from the usual one.
func (c *Console) Pick(title string, options []Option, usual int) (int, error) {
	if usual = max(usual, 0); !c.Live() {
		return c.choosePlainly(title, options, usual)
	}
	m := menu{options: options}
	m.narrow()
	for m.inHand = usual; ; {
		heading := c.Wrapped(styled.Bold, title)
		c.Draw(Frame{Lines: m.rows(c.Height() - len(heading) - 2)}.Under(heading...).Under(nil))
		event := <-c.Events()
		if err := dismissal(event); err != nil {
			return 0, err
		}
		switch count := len(m.matches); {
		case event.Key == "enter" && count > 0:
			return m.matches[m.inHand], nil
		case (event.Key == "down" || event.Key == "tab") && count > 0:
			m.inHand = (m.inHand + 1) % count
		case (event.Key == "up" || event.Key == "shift+tab") && count > 0:
			m.inHand = (m.inHand + count - 1) % count
		case m.filter.Handle(event):
			m.narrow()
		}
	}
}

func (c *Console) choosePlainly(title string, options []Option, usual int) (int, error) {
	stdio.Note(title)
	for i, option := range options {
		stdio.Note(strings.TrimRight(fmt.Sprintf("%3d  %s  %s", i+1, option.Title, option.Detail), " "))
	}
	for {
		answer, err := c.askPlainly(Question{Title: "Its number or name", Filled: strconv.Itoa(usual + 1)})
		if err != nil {
			return 0, err
		}
		if number, _ := strconv.Atoi(answer); number >= 1 && number <= len(options) {
			return number - 1, nil
		}
		named := func(option Option) bool {
			return strings.HasPrefix(strings.ToLower(option.Title), strings.ToLower(answer))
		}
		if at := slices.IndexFunc(options, named); at >= 0 {
			return at, nil
		}
		stdio.Note(fmt.Sprintf("Give a number from 1 to %d.", len(options)))
	}
}

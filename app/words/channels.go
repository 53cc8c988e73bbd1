package words

import (
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// ChannelState words how a channel stands, and why.
func ChannelState(channel protocol.Channel) string {
	if channel.Problem == "" {
		return string(channel.State)
	}
	return string(channel.State) + ": " + channel.Problem
}

// Channels words each, with its accounts under it.
func Channels(channels []protocol.Channel) (lines []styled.Line) {
	for _, channel := range channels {
		settings, style := channel.Settings, styled.Plain
		if channel.Problem != "" {
			style = styled.Red
		}
		lines = append(lines, styled.Bold.Line(settings.Name).Add(styled.Plain, " · "+channel.Bot+" · ").Add(style, ChannelState(channel)))
		about := []string{settings.Service}
		for _, part := range []struct {
			holds bool
			text  string
		}{
			{settings.Server != "", "at " + settings.Server}, {settings.Agent != "", "agent " + settings.Agent},
			{settings.ReadAnywhere, "reads anywhere"}, {settings.Memory, "uses memory"}, {settings.LocalApprovals, "approvals only here"},
			{len(channel.Accounts) == 0, "nobody is paired"},
		} {
			if part.holds {
				about = append(about, part.text)
			}
		}
		lines = append(lines, styled.Faint.Line("  "+strings.Join(about, " · ")))
		for _, account := range channel.Accounts {
			line := styled.Plain.Line("  " + account.ID + "  " + account.Name)
			if account.Problem != "" {
				line = line.Add(styled.Red, "  "+account.Problem)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

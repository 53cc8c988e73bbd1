package doctor

import (
	"context"
	"strings"

	"osagent/backend/internal/database"
)

func (p Patient) databases(ctx context.Context) (detail, fix string) {
	detail = "No damage was found."
	var damaged, aside []string
	for _, path := range p.Databases {
		switch sound, err := database.Check(ctx, path); {
		case err != nil && ctx.Err() != nil:
			detail = "No damage was found, though there was no time to read them all."
		case err != nil:
			return sentence(path + " cannot be read: " + err.Error()), "Check that you may write to it and to its folder, and that the disk has room."
		case !sound:
			damaged = append(damaged, path+" is damaged.")
		}
		aside = append(aside, database.SetAside(path)...)
	}
	if len(damaged) > 0 {
		return strings.Join(damaged, " "), "Quit OSagent, in its tray and in every terminal, and start it again. It will set what is damaged aside and go on."
	} else if len(aside) > 0 {
		detail += " These were set aside earlier, and stay until you delete them: " + strings.Join(aside, ", ")
	}
	return detail, ""
}

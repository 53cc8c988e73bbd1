package notify

import "strings"

// macCommand passes the text as arguments, so that it is never part of the script.
func macCommand(note Note) []string {
	return []string{
		"/usr/bin/osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", note.Title, note.Body,
	}
}

// windowsApp is the id under which Windows files our toasts.
const windowsApp = "OSagent"

// A toast reports a click by opening a link of linkScheme, which starts osagent-desktop with LinkFlag and the link.
const (
	linkScheme = "osagent-notification"
	LinkFlag   = "--notification"
)

// KeyOf returns what a toast's link has for Notifier.Press, or "" if it is no such link.
func KeyOf(link string) string {
	key, isOurs := strings.CutPrefix(strings.TrimSuffix(link, "/"), linkScheme+":")
	if !isOurs || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz234567-") != "" {
		return ""
	}
	return key
}

type registryValue struct{ key, name, text string }

// windowsRegistration names the app, without which Windows drops its toasts, and gives our links to a program.
func windowsRegistration(program string) []registryValue {
	const classes = `Software\Classes\`
	values := []registryValue{{classes + `AppUserModelId\` + windowsApp, "DisplayName", "OSagent"}}
	if program == "" {
		return values
	}
	return append(values,
		registryValue{classes + linkScheme, "", "URL:OSagent notification"},
		registryValue{classes + linkScheme, "URL Protocol", ""},
		registryValue{classes + linkScheme + `\shell\open\command`, "", `"` + program + `" ` + LinkFlag + ` "%1"`})
}

// The scripts take all that varies from their environment.
const (
	toastManager = `$ErrorActionPreference = 'Stop';` +
		`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];`
	postScript = toastManager +
		`$xml = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new();` +
		`$xml.LoadXml($env:OSAGENT_TOAST);` +
		`$toast = [Windows.UI.Notifications.ToastNotification, Windows.UI.Notifications, ContentType = WindowsRuntime]::new($xml);` +
		`$toast.Tag = $env:OSAGENT_TOAST_TAG; $toast.Group = '` + windowsApp + `';` +
		`$manager::CreateToastNotifier('` + windowsApp + `').Show($toast)`
	removalScript = toastManager +
		`foreach ($tag in -split $env:OSAGENT_TOAST_TAG) { $manager::History.Remove($tag, '` + windowsApp + `', '` + windowsApp + `') }`
)

func windowsPost(p posted, withActions bool) (script string, env []string) {
	var launch, buttons string
	if withActions {
		launch = ` activationType="protocol" launch="` + linkScheme + ":" + p.key(Open) + `"`
	}
	if withActions && p.Run != "" {
		buttons = `<actions><action content="Undo" activationType="protocol" arguments="` + linkScheme + ":" + p.key(Undo) + `"/></actions>`
	}
	toast := `<toast` + launch + `><visual><binding template="ToastGeneric"><text>` + escapeMarkup(p.Title) + `</text><text>` + escapeMarkup(p.Body) +
		`</text></binding></visual>` + buttons + `</toast>`
	return postScript, []string{"OSAGENT_TOAST=" + toast, "OSAGENT_TOAST_TAG=" + p.token}
}

func windowsRemoval(notes []posted) (script string, env []string) {
	var tags []string
	for _, p := range notes {
		tags = append(tags, p.token)
	}
	return removalScript, []string{"OSAGENT_TOAST_TAG=" + strings.Join(tags, " ")}
}

package notify

import (
	"crypto/sha256"
	"fmt"
)

// macCommand passes the text as arguments, so that it is never part of the script.
func macCommand(note Note) []string {
	return []string{
		"/usr/bin/osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", note.Title, note.Body,
	}
}

// windowsApp is the id under which Windows files our toasts.
const windowsApp = "OSagent"

// toastScript takes all that varies from its environment.
const toastScript = `$ErrorActionPreference = 'Stop';` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];` +
	`$xml = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new();` +
	`$xml.LoadXml($env:OSAGENT_TOAST);` +
	`$toast = [Windows.UI.Notifications.ToastNotification, Windows.UI.Notifications, ContentType = WindowsRuntime]::new($xml);` +
	`$toast.Tag = $env:OSAGENT_TOAST_TAG;` +
	`$manager::CreateToastNotifier('` + windowsApp + `').Show($toast)`

func windowsCommand(note Note) (argv, env []string) {
	toast := `<toast><visual><binding template="ToastGeneric"><text>` + escapeMarkup(note.Title) + `</text><text>` + escapeMarkup(note.Body) + `</text></binding></visual></toast>`
	tag := fmt.Sprintf("%.8x", sha256.Sum256([]byte(note.Page))) // older Windows allows 16 characters
	return []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", toastScript}, []string{"OSAGENT_TOAST=" + toast, "OSAGENT_TOAST_TAG=" + tag}
}

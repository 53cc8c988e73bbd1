package tray

import "osagent/app/bus"

// probe checks for a session bus, without which systray panics on Quit.
func probe() error {
	connection, err := bus.Connect()
	if err != nil {
		return err
	}
	return connection.Close()
}

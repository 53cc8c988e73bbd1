package protocol

// About describes the running copy of OSagent. Getting it reaches no network.
type About struct {
	Version string `json:"version"`
	// Installed is the version on disk, if a restart would change to it.
	Installed string `json:"installed,omitempty"`
	// Folder has the program's files, and Data is the data folder.
	Folder string `json:"folder"`
	Data   string `json:"data"`
	// Location is where updates would be looked for.
	Location string `json:"location,omitempty"`
	// Advice says how to update a copy that OSagent may not update by itself.
	Advice string `json:"advice,omitempty"`
}

// Update is what a release location has.
type Update struct {
	Installed string `json:"installed"`
	Newest    string `json:"newest"`
	// Newer is whether Newest comes after Installed.
	Newer    bool   `json:"newer"`
	Location string `json:"location"`
}

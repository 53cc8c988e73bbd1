package protocol

// Models is what there is to choose from on this computer.
type Models struct {
	Machine Machine `json:"machine"`
	// Server is the path of llama-server, or "" if llama.cpp has to be installed.
	Server string `json:"server"`
	// ServerRelease is the archive that an installation would fetch, or "" if there is none for this computer.
	ServerRelease string `json:"serverRelease"`
	// Hub is the host that models are downloaded from.
	Hub       string       `json:"hub"`
	Installed []LocalModel `json:"installed,omitempty"`
	// Catalogue leaves out what is installed, and has the recommended model first.
	Catalogue []LocalModel `json:"catalogue,omitempty"`
	Downloads []Download   `json:"downloads,omitempty"`
}

// Machine describes this computer. A size that could not be read is 0.
type Machine struct {
	CPU           string `json:"cpu"`
	Cores         int    `json:"cores"`
	MemoryBytes   int64  `json:"memoryBytes"`
	FreeDiskBytes int64  `json:"freeDiskBytes"`
	GPU           string `json:"gpu,omitempty"`
	GPUBytes      int64  `json:"gpuBytes,omitempty"`
}

// LocalModel is a GGUF model, installed or in the catalogue.
type LocalModel struct {
	// Name is a ModelChoice's File if it is installed, and otherwise a DownloadRequest's Source.
	Name  string `json:"name"`
	Title string `json:"title"`
	Bytes int64  `json:"bytes"`
	// MemoryBytes, Fits and TokensPerSecond are estimates.
	MemoryBytes     int64   `json:"memoryBytes"`
	Fits            bool    `json:"fits"`
	TokensPerSecond float64 `json:"tokensPerSecond"`
	// ContextSize is the window that an installed model would get.
	ContextSize int  `json:"contextSize,omitempty"`
	Recommended bool `json:"recommended,omitempty"`
	InUse       bool `json:"inUse,omitempty"`
	// Problem says why an installed model's header cannot be read.
	Problem string `json:"problem,omitempty"`
}

// DownloadRequest asks for a model, for llama.cpp, or for both.
type DownloadRequest struct {
	// Source is a name in the catalogue, or a model on Hugging Face.
	Source string `json:"source,omitempty"`
	// InstallServer is the user's consent to install llama.cpp, if it is missing.
	InstallServer bool `json:"installServer,omitempty"`
	// NoVision leaves out the vision projector.
	NoVision bool `json:"noVision,omitempty"`
	// Use makes it the chosen model once it has arrived.
	Use bool `json:"use,omitempty"`
}

// Download is a DownloadRequest that has not finished.
type Download struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Source is what was asked for, and Model the name that it will have when installed.
	Source     string        `json:"source,omitempty"`
	Model      string        `json:"model,omitempty"`
	State      DownloadState `json:"state"`
	DoneBytes  int64         `json:"doneBytes"`
	TotalBytes int64         `json:"totalBytes"`
	Error      string        `json:"error,omitempty"`
}

// DownloadState says what a Download is doing.
type DownloadState string

// The states of a download. A paused or failed one can be resumed.
const (
	Downloading    DownloadState = "downloading"
	Verifying      DownloadState = "verifying"
	DownloadPaused DownloadState = "paused"
	DownloadFailed DownloadState = "failed"
)

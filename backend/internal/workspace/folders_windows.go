package workspace

import "golang.org/x/sys/windows"

// knownFolder follows a folder that has been moved, as OneDrive does with most.
func knownFolder(name string) string {
	id := map[string]*windows.KNOWNFOLDERID{
		"Downloads": windows.FOLDERID_Downloads, "Desktop": windows.FOLDERID_Desktop,
		"Documents": windows.FOLDERID_Documents, "Pictures": windows.FOLDERID_Pictures,
	}[name]
	path, _ := windows.KnownFolderPath(id, 0)
	return path
}

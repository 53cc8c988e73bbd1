package undo

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// summarise words rows as a person would: a move is one change, and so is a deleted folder.
func summarise(rows []row) []protocol.FileChange {
	var files []protocol.FileChange
	for _, attributed := range []bool{true, false} {
		for _, status := range []status{done, undone, refused} {
			var changes []snapshot.Change
			for _, chain := range chains(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.attributed != attributed || r.status != status })) {
				if change := net(chain); change.Visible() && (change.Before.Kind != snapshot.Absent || change.After.Kind != snapshot.Absent) {
					changes = append(changes, change)
				}
			}
			described := describe(changes)
			if status != refused {
				described = fold(described)
			}
			for _, file := range described {
				file.Undone, file.Unattributed, file.Refused = status != done, !attributed, status == refused
				files = append(files, file)
			}
		}
	}
	// Deletions come first, so that a shortened list never hides one.
	later := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(files, func(a, b protocol.FileChange) int {
		return cmp.Or(later[a.Kind == protocol.Deleted]-later[b.Kind == protocol.Deleted], strings.Compare(a.Path, b.Path))
	})
	return files
}

func describe(changes []snapshot.Change) []protocol.FileChange {
	sources, moved := movesWithFolders(changes), map[int]bool{}
	for from := range maps.Values(sources) {
		moved[from] = true
	}
	var files []protocol.FileChange
	for i, change := range changes {
		file := protocol.FileChange{Path: change.Path, Kind: protocol.Modified, Folder: change.After.Kind == snapshot.Folder}
		from, arrived := sources[i]
		switch {
		case arrived:
			file.Kind, file.From = protocol.Moved, changes[from].Path
			if change.Before.Kind == snapshot.File && !moved[i] && !change.Before.SameContent(change.After) {
				files = append(files, protocol.FileChange{Path: change.Path, Kind: protocol.Deleted, Replaced: true})
			}
		case change.After.Kind == snapshot.Absent && moved[i]:
			continue
		case change.After.Kind == snapshot.Absent:
			file.Kind, file.Folder = protocol.Deleted, change.Before.Kind == snapshot.Folder
		case change.Before.Kind == snapshot.Absent || moved[i]:
			file.Kind = protocol.Added
		}
		files = append(files, file)
	}
	return files
}

// mostInNewFolder is how many new files a new folder can have and still list them.
const mostInNewFolder = 20

// fold counts in a folder's row what only followed the folder, and all that git did in .git.
func fold(files []protocol.FileChange) []protocol.FileChange {
	folders, added := map[string]*protocol.FileChange{}, map[string]int{}
	for _, file := range files {
		if file.Folder {
			folders[file.Path] = &file
		}
		for folder := filepath.Dir(file.Path); file.Kind == protocol.Added && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			added[folder]++
		}
	}
	var kept []protocol.FileChange
	for _, file := range files {
		var holder *protocol.FileChange
		for folder := filepath.Dir(file.Path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			above := folders[folder]
			if filepath.Base(folder) == ".git" && above == nil {
				above = &protocol.FileChange{Path: folder, Kind: protocol.Modified, Folder: true}
				folders[folder], kept = above, append(kept, *above)
			}
			if above != nil && (filepath.Base(folder) == ".git" || follows(file, *above, added[folder])) {
				holder = above
			}
		}
		if holder == nil {
			kept = append(kept, file)
		} else {
			holder.Items++
		}
	}
	// A .git row made up for the files in it is not needed where a folder above has taken them.
	return slices.DeleteFunc(withCounts(kept, folders), func(file protocol.FileChange) bool {
		return file.Folder && file.Kind == protocol.Modified && file.Items == 0 && filepath.Base(file.Path) == ".git"
	})
}

func withCounts(files []protocol.FileChange, folders map[string]*protocol.FileChange) []protocol.FileChange {
	for i, file := range files {
		if file.Folder {
			files[i].Items = folders[file.Path].Items
		}
	}
	return files
}

func follows(file, folder protocol.FileChange, addedInFolder int) bool {
	switch {
	case file.Kind != folder.Kind || file.Kind == protocol.Modified:
		return false
	case file.Kind == protocol.Moved:
		return file.From == folder.From+file.Path[len(folder.Path):]
	}
	return file.Kind == protocol.Deleted || addedInFolder > mostInNewFolder
}

// Brief words the first few of total changes on one line, for the model.
func Brief(files []protocol.FileChange, total, most int) string {
	var parts []string
	for _, file := range files[:min(len(files), most)] {
		switch {
		case file.Kind == protocol.Moved:
			parts = append(parts, "moved "+file.From+" to "+file.Path)
		case file.Replaced:
			parts = append(parts, "replaced "+file.Path)
		default:
			parts = append(parts, string(file.Kind)+" "+file.Path)
		}
	}
	if total > len(parts) {
		parts = append(parts, fmt.Sprintf("and %d more", total-len(parts)))
	}
	return strings.Join(parts, "; ")
}

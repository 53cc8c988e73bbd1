package words

import (
	"fmt"
	"slices"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// Source names a file and the place in it, or a web page.
func (f Folder) Source(source protocol.Source) string {
	if source.URL != "" {
		return Dotted(source.Heading, source.URL)
	}
	return strings.TrimSuffix(Tilde(f.Short(source.Path))+", "+source.Place, ", ")
}

// Citations numbers the places that an answer names or, if it names none, the first that the model was given.
func (f Folder) Citations(citations []protocol.Citation) (lines []styled.Line) {
	const mostUnnamed = 4
	shown, heading := slices.IndexFunc(citations, func(c protocol.Citation) bool { return !c.Named }), "Sources:"
	if shown == 0 {
		shown, heading = min(len(citations), mostUnnamed), "Looked at:"
	} else if shown < 0 {
		shown = len(citations)
	}
	for i, citation := range citations[:shown] {
		if i == 0 {
			lines = append(lines, styled.Faint.Line(heading))
		}
		lines = append(lines, styled.Faint.Line(fmt.Sprintf("  %d. ", i+1)).Add(styled.Plain, f.Source(citation.Source)))
	}
	return lines
}

// Found numbers a search's passages, each with its excerpt.
func (f Folder) Found(found protocol.Found) (lines []styled.Line) {
	for i, passage := range found.Passages {
		place := styled.Faint.Line(fmt.Sprintf("%d. ", i+1)).Add(styled.Cyan, f.Source(passage.Source))
		if passage.Source.Heading != "" {
			place = place.Add(styled.Faint, " · "+passage.Source.Heading)
		}
		lines = append(lines, place, styled.Plain.Line("   "+passage.Excerpt))
	}
	return lines
}

// indexed says how far a folder has come.
func indexed(folder protocol.KnowledgeFolder) string {
	state := Count(folder.Files-folder.Unreadable, "file")
	if !folder.Scanned {
		state = "not looked through yet"
	} else if folder.Waiting > 0 {
		state = Number(folder.Files-folder.Waiting) + " of " + Count(folder.Files, "file") + " read"
	}
	if folder.Unreadable > 0 {
		state = Dotted(state, Number(folder.Unreadable)+" could not be read")
	}
	return Dotted(state, folder.Problem)
}

// Embeddings says how passages are found.
func Embeddings(embeddings protocol.Embeddings) string {
	if embeddings.Model == "" {
		return "Search is by words. `osagent knowledge embeddings` can add search by meaning."
	}
	where := "on this computer"
	if embeddings.Provider != "" {
		where = "of " + embeddings.Provider
	}
	if embeddings.Host != "" {
		where = "at " + embeddings.Host
	}
	model := Tilde(embeddings.Model) + " " + where
	if embeddings.Problem != "" {
		return "Search by meaning, with " + model + ", is not working: " + embeddings.Problem + "."
	}
	return fmt.Sprintf("Search is also by meaning, with %s: %s of %s.", model, Number(embeddings.Done), Count(embeddings.Passages, "passage"))
}

// Knowledge lists the indexed folders.
func Knowledge(knowledge protocol.Knowledge) (lines []styled.Line) {
	for _, folder := range knowledge.Folders {
		lines = append(lines, styled.Cyan.Line(Tilde(folder.Path)).Add(styled.Plain, "  "+indexed(folder)))
	}
	if knowledge.Problem != "" {
		lines = append(lines, styled.Red.Line("Indexing has stopped: "+knowledge.Problem+"."))
	}
	return append(lines, styled.Faint.Line(Embeddings(knowledge.Embeddings)))
}

// Indexing words the work that is left, or is "" if there is none.
func Indexing(knowledge protocol.Knowledge) string {
	if download := knowledge.Embeddings.Download; download != nil {
		return "Downloading " + Arrived(*download)
	}
	files, waiting := 0, 0
	for _, folder := range knowledge.Folders {
		if !folder.Scanned {
			return "Looking through " + Tilde(folder.Path)
		} else if folder.Problem == "" {
			files, waiting = files+folder.Files, waiting+folder.Waiting
		}
	}
	if waiting > 0 {
		return "Indexing: " + Number(files-waiting) + " of " + Count(files, "file") + " read"
	}
	if embeddings := knowledge.Embeddings; embeddings.Done < embeddings.Passages {
		return "Embedding: " + Number(embeddings.Done) + " of " + Count(embeddings.Passages, "passage")
	}
	return ""
}

// KnowledgeFiles lists files, each with what became of it.
func KnowledgeFiles(list protocol.KnowledgeFiles) (lines []styled.Line) {
	for _, file := range list.Files {
		style, state := styled.Faint, Dotted(Count(file.Passages, "passage"), file.Note)
		if file.Waiting {
			state = "waits to be read"
		} else if file.Problem != "" {
			style, state = styled.Yellow, file.Problem
		}
		lines = append(lines, styled.Plain.Line(Tilde(file.Path)).Add(style, "  "+state))
	}
	if more := list.Total - len(list.Files); more > 0 {
		lines = append(lines, styled.Faint.Line("and "+Number(more)+" more"))
	}
	return lines
}

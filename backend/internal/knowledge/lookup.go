package knowledge

import (
	"encoding/json"
	"slices"
	"strings"

	"osagent/backend/internal/ids"
	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/protocol"
)

// FirstStep returns a search for a short question of which one passage has most of the words, since
// a small model seldom thinks of searching. It goes by the index as it is, and waits for nothing.
func (t Tools) FirstStep(message string) (call protocol.ToolCall, worthwhile bool) {
	const longest, candidates = 400, 3
	if len(message) > longest || !strings.ContainsAny(message, "?？؟") {
		return call, false
	}
	query := terms.Parse(message)
	_, added, _ := t.Base.settings()
	if len(query) < 2 || len(added) == 0 {
		return call, false
	}
	db, err := t.Base.database()
	if err != nil {
		return call, false
	}
	may, err := t.may()
	if err != nil {
		return call, false
	}
	hits, _ := byWords(db, query.Match(), candidates, t.Base.reach(added, "", may))
	worthwhile = slices.ContainsFunc(hits, func(h hit) bool {
		held := 0
		for _, phrase := range query {
			var count int
			_ = db.QueryRow("SELECT count(*) FROM words WHERE words MATCH ? AND rowid = ?", terms.Query{phrase}.Match(), h.id).Scan(&count)
			held += count
		}
		return 5*held >= 3*len(query)
	})
	arguments, _ := json.Marshal(searchInput{message}) // text always encodes
	return protocol.ToolCall{ID: ids.Call(), Name: SearchTool, Arguments: string(arguments)}, worthwhile
}

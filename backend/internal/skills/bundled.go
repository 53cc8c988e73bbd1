package skills

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"osagent/assets"
	"osagent/backend/internal/skills/skillfile"
)

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// stock copies in each bundled skill once, and again for a new version if the user has left it as
// it was. One that they removed stays away. After a failure, there are merely fewer skills.
func (s Shelf) stock() {
	listPath := filepath.Join(s.root(), ".bundled.json")
	copied := map[string]string{}
	if list, err := os.ReadFile(listPath); err == nil && (json.Unmarshal(list, &copied) != nil || copied == nil) {
		return
	}
	entries, _ := fs.ReadDir(assets.Skills, "skills")
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(s.root(), entry.Name(), skillfile.Name)
		text, _ := fs.ReadFile(assets.Skills, "skills/"+name+"/"+skillfile.Name)
		if copied[name] == digest(text) {
			continue
		}
		if present, missing := os.ReadFile(path); missing != nil && copied[name] == "" || missing == nil && digest(present) == copied[name] {
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, text, 0o600) != nil {
				return
			}
		}
		copied[name] = digest(text)
		list, _ := json.Marshal(copied)
		_ = os.WriteFile(listPath, list, 0o600)
	}
}

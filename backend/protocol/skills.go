package protocol

import "time"

// Skill is a folder of instructions, which a message invokes by starting with "/name" or "/skill name".
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
	// Path is that of its SKILL.md.
	Path    string `json:"path"`
	Enabled bool   `json:"enabled"`
	// Problem says why it cannot be used.
	Problem string `json:"problem,omitempty"`
	// Uses counts the runs that used it. Of those since it last changed, so many Succeeded and so many Failed.
	Uses      int `json:"uses"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	// Unhelpful proposes to retire it.
	Unhelpful bool `json:"unhelpful,omitempty"`
}

// InvokedSkill is a skill as the model got it.
type InvokedSkill struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// SkillText is a SKILL.md.
type SkillText struct {
	Text string `json:"text"`
}

// SkillChange sets what it has.
type SkillChange struct {
	Enabled *bool `json:"enabled,omitempty"`
	// Keep declines to retire it, and starts the count of its successes anew.
	Keep bool `json:"keep,omitempty"`
}

// SkillDraft is a skill that no model sees until the user has accepted it.
type SkillDraft struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Origin words where it came from, and Chat is set if that was one.
	Origin string    `json:"origin"`
	Chat   string    `json:"chat,omitempty"`
	Time   time.Time `json:"time"`
	Text   string    `json:"text"`
	// Files lists all else that is in its Folder.
	Folder string   `json:"folder"`
	Files  []string `json:"files,omitempty"`
	// Replaces is set if there is a skill of its name. Base is then that one's text, and Diff how this differs.
	Replaces bool   `json:"replaces,omitempty"`
	Base     string `json:"base,omitempty"`
	Diff     string `json:"diff,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// SkillImport names a folder, a ZIP file or a git URL.
type SkillImport struct {
	Source string `json:"source"`
}

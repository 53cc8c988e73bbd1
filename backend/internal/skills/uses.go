package skills

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// leastJudged is how many runs must have ended one way or the other before a skill is called unhelpful.
const leastJudged = 4

func (s Shelf) counted(all []protocol.Skill) []protocol.Skill {
	var counts []struct {
		Skill                   string
		Uses, Succeeded, Failed int
	}
	// Without the counts, the skills work all the same.
	_ = s.Files.DB.Raw("SELECT skill, count(*) AS uses, total(succeeded = 1) AS succeeded, total(succeeded = 0) AS failed FROM skill_uses GROUP BY skill").Scan(&counts)
	for _, count := range counts {
		if at := slices.IndexFunc(all, func(skill protocol.Skill) bool { return Fold(skill.Name) == count.Skill }); at >= 0 {
			skill := &all[at]
			skill.Uses, skill.Succeeded, skill.Failed = count.Uses, count.Succeeded, count.Failed
			skill.Unhelpful = skill.Enabled && count.Succeeded+count.Failed >= leastJudged && count.Failed > count.Succeeded
		}
	}
	return all
}

func (s Shelf) countAnew(name string) error {
	return s.Files.DB.Exec("UPDATE skill_uses SET succeeded = NULL WHERE skill = ?", Fold(name)).Error
}

// UsedIn returns the skills that a run invoked or read.
func (s Shelf) UsedIn(run transcript.Log) (names []string) {
	for _, entry := range run {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			if record.Skill != nil {
				names = append(names, Fold(record.Skill.Name))
			}
		case protocol.Intent:
			for _, path := range record.Reads {
				if folder, name := filepath.Split(path); record.Allowed && strings.EqualFold(name, skillfile.Name) && filepath.Dir(filepath.Clean(folder)) == s.root() {
					names = append(names, Fold(filepath.Base(folder)))
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Count records how a run that has ended went for its skills. A model that could not be reached, or a run
// cut short by a quit, says nothing about them. A user who stopped it after a failed step does.
func (s Shelf) Count(chatID string, run transcript.Log) (err error) {
	names := s.UsedIn(run)
	if len(names) == 0 {
		return nil
	}
	var succeeded *bool
	outcomes := transcript.Records[protocol.Outcome](run)
	endedBadly := len(outcomes) > 0 && !outcomes[len(outcomes)-1].Succeeded && outcomes[len(outcomes)-1].Summary != "stopped"
	switch end, _ := run[len(run)-1].Body.Value.(protocol.RunEnded); {
	case end.Status == protocol.Partial, endedBadly && end.Status != protocol.Interrupted:
		succeeded = new(false)
	case end.Status == protocol.Finished:
		succeeded = new(true)
	}
	for _, name := range names {
		err = errors.Join(err, s.Files.DB.Exec("INSERT INTO skill_uses SELECT ?, id, ?, ? FROM chats WHERE id = ?", name, succeeded, time.Now().UnixMilli(), chatID).Error)
	}
	return s.changed(err)
}

package cli

import (
	"errors"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[skillsCommand](learntGroup, "skills", "List, change, import and review skills.")
	completers["skills"] = withEngine(func(e *engine.Engine) (found []candidate) {
		for _, skill := range e.Skills().List("") {
			found = append(found, candidate{skill.Name, skill.Description})
		}
		return found
	})
	completers["drafts"] = withEngine(func(e *engine.Engine) (found []candidate) {
		for _, draft := range e.Skills().Drafts() {
			found = append(found, candidate{draft.ID, draft.Name})
		}
		return found
	})
}

type skillsCommand struct {
	List      listSkillsCommand     `cmd:"" default:"withargs" help:"List or search them."`
	Show      showSkillCommand      `cmd:"" help:"Print a skill's SKILL.md."`
	Edit      editSkillCommand      `cmd:"" help:"Open that in your editor. A new name starts a new skill."`
	Enable    enableSkillCommand    `cmd:"" help:"Switch a skill on, or decline to retire it."`
	Disable   disableSkillCommand   `cmd:"" help:"Switch a skill off."`
	Remove    removeSkillCommand    `cmd:"" help:"Turn a skill into a draft."`
	Revisions skillRevisionsCommand `cmd:"" help:"Show the latest changes to a skill."`
	Revert    revertSkillCommand    `cmd:"" help:"Take back one of those."`
	Import    importSkillsCommand   `cmd:"" help:"Make drafts of the skills in a folder, a ZIP file or a git repository."`
	Drafts    draftsCommand         `cmd:"" help:"List the drafts, or show one."`
	Accept    acceptDraftCommand    `cmd:"" help:"Make a draft a skill."`
	Discard   discardDraftCommand   `cmd:"" help:"Delete a draft for good."`
}

type listSkillsCommand struct {
	Query []string `arg:"" optional:"" help:"Words to look for."`
	listing
}

func (c listSkillsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Skill, error) {
		if waiting := len(e.Skills().Drafts()); waiting > 0 {
			stdio.Note(words.Count(waiting, "draft") + " to review: `osagent skills drafts`")
		}
		return e.Skills().List(strings.Join(c.Query, " ")), nil
	}, func(skills []protocol.Skill) []styled.Line {
		var table styled.Table
		for _, skill := range skills {
			table.Rows = append(table.Rows, []styled.Line{styled.Bold.Line(skill.Name), words.Skill(skill)})
		}
		if len(skills) == 0 {
			table.Add(styled.Faint, "No skill was found.")
		}
		return fitted(table)
	})
}

type (
	namedSkill struct {
		Name string `arg:"" complete:"skills" help:"A skill."`
	}
	showSkillCommand      namedSkill
	editSkillCommand      namedSkill
	enableSkillCommand    namedSkill
	disableSkillCommand   namedSkill
	removeSkillCommand    namedSkill
	skillRevisionsCommand struct {
		namedSkill
		listing
	}
	revertSkillCommand revision
)

func (c showSkillCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.SkillText, error) { return e.Skills().Text(c.Name) },
		func(skill protocol.SkillText) []styled.Line { return styled.Plain.Lines(skill.Text) })
}

func (c editSkillCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		shelf := e.Skills()
		skill, err := shelf.Find(c.Name)
		if errors.Is(err, engine.ErrNoSkill) {
			if err = shelf.Save(c.Name, protocol.TextEdit{Text: "---\nname: " + c.Name + "\ndescription: What it does, and when to use it\n---\n1. The first step\n"}); err == nil {
				skill, err = shelf.Find(c.Name)
			}
		}
		if err == nil {
			err = editFile(skill.Path, func() error { _, err := shelf.History(c.Name, 1); return err })
		}
		if edited, _ := shelf.Find(c.Name); err == nil && edited.Problem != "" {
			return errors.New("it is saved, but cannot be used: " + edited.Problem)
		}
		return err
	})
}

func (c enableSkillCommand) Run(in invocation) error {
	return in.act(c.Name+" is on.", func(e *engine.Engine) error {
		return e.Skills().Change(c.Name, protocol.SkillChange{Enabled: new(true), Keep: true})
	})
}

func (c disableSkillCommand) Run(in invocation) error {
	return in.act(c.Name+" is off.", func(e *engine.Engine) error {
		return e.Skills().Change(c.Name, protocol.SkillChange{Enabled: new(false)})
	})
}

func (c removeSkillCommand) Run(in invocation) error {
	return in.act("Removed. `osagent skills accept "+c.Name+"` brings it back.", func(e *engine.Engine) error { return e.Skills().Remove(c.Name) })
}

func (c skillRevisionsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Revision, error) { return e.Skills().History(c.Name, mostListed) }, words.Revisions)
}

func (c revertSkillCommand) Run(in invocation) error {
	return in.act("Taken back.", func(e *engine.Engine) error { return e.Skills().Revert(c.Number) })
}

func wordDrafts(drafts []protocol.SkillDraft) []styled.Line {
	if len(drafts) == 0 {
		return styled.Faint.Lines("No draft is waiting.")
	}
	var table styled.Table
	for _, draft := range drafts {
		table.Add(styled.Plain, draft.ID, draft.Name, words.Dotted(draft.Description, draft.Problem, draft.Origin))
	}
	return append(fitted(table), styled.Faint.Line("`osagent skills drafts NAME` shows one, and `accept NAME` or `discard NAME` settles it."))
}

type importSkillsCommand struct {
	Source string `arg:"" help:"A folder, a ZIP file or a git URL."`
	listing
}

func (c importSkillsCommand) Run(in invocation) error {
	stdio.Note("Importing…")
	err := list(in, c.listing, func(e *engine.Engine) ([]protocol.SkillDraft, error) {
		return e.Skills().Import(in.ctx, words.Path(c.Source))
	}, wordDrafts)
	if err != nil && in.ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

type draftsCommand struct {
	Name string `arg:"" optional:"" complete:"drafts" help:"A draft's name or id."`
	listing
}

func (c draftsCommand) Run(in invocation) error {
	if c.Name != "" {
		return list(in, c.listing, func(e *engine.Engine) (protocol.SkillDraft, error) { return e.Skills().Draft(c.Name) }, words.Draft)
	}
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.SkillDraft, error) { return e.Skills().Drafts(), nil }, wordDrafts)
}

type (
	namedDraft struct {
		Name string `arg:"" complete:"drafts" help:"A draft's name or id."`
	}
	acceptDraftCommand  namedDraft
	discardDraftCommand namedDraft
)

func (c acceptDraftCommand) Run(in invocation) error {
	return in.act("Accepted.", func(e *engine.Engine) error {
		draft, err := e.Skills().Draft(c.Name)
		if err != nil {
			return err
		}
		return e.Skills().Accept(draft.ID, protocol.TextEdit{Base: draft.Base, Text: draft.Text})
	})
}

func (c discardDraftCommand) Run(in invocation) error {
	return in.act("Discarded.", func(e *engine.Engine) error { return e.Skills().Discard(c.Name) })
}

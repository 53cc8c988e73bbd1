package repl

import (
	"cmp"
	"errors"
	"strconv"

	"osagent/app/words"
	"osagent/backend/engine"
)

func init() {
	register(command{
		name: "memory", usage: "[ACTION]", help: "Show or change what is remembered",
		arguments: fixed("add", "remove", "revisions", "revert", "facts", "accept", "forget"), run: (*session).memory,
	})
}

func (s *session) memory(argument string) error {
	const mostListed = 20
	known := s.engine.Memory()
	action, rest := cutWord(argument)
	byNumber := map[string]func(int) error{"revert": known.Revert, "accept": known.Accept, "forget": known.Forget}[action]
	switch number, notNumber := strconv.Atoi(rest); {
	case action == "":
		overview, err := s.engine.Learning().Overview(s.engine.Memory())
		s.say(words.Memory(overview, "/memory")...)
		return err
	case action == "revisions":
		history, err := known.History(mostListed)
		s.console.Print(words.Revisions(history)...)
		return err
	case action == "facts":
		facts, err := known.Facts(rest, mostListed)
		s.show(words.Facts(facts))
		return err
	case action == "add":
		return s.editMemory(engine.MemoryEdit{Text: rest})
	case action == "remove":
		return s.editMemory(engine.MemoryEdit{Old: rest})
	case byNumber == nil || notNumber != nil:
		return errors.New("/memory takes add TEXT, remove WORDS, revisions, revert N, facts [QUERY], accept N or forget N")
	default:
		err := byNumber(number)
		if err == nil {
			s.tell("Done. It holds from the next chat on.")
		}
		return err
	}
}

func (s *session) editMemory(edit engine.MemoryEdit) error {
	done, err := s.engine.Memory().Apply(edit, engine.ByUser)
	if err == nil {
		s.tell(cmp.Or(done.Text, "That is there already."))
	}
	return err
}

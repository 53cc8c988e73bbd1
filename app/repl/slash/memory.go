package slash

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
		arguments: fixed("add", "remove", "revisions", "revert", "facts", "accept", "forget"), run: memory,
	})
}

func memory(env Env, argument string) error {
	const mostListed = 20
	known := env.Engine.Memory()
	action, rest := cutWord(argument)
	byNumber := map[string]func(int) error{"revert": known.Revert, "accept": known.Accept, "forget": known.Forget}[action]
	switch number, notNumber := strconv.Atoi(rest); {
	case action == "":
		overview, err := env.Engine.Learning().Overview(env.Engine.Memory())
		env.say(words.Memory(overview, "/memory")...)
		return err
	case action == "revisions":
		history, err := known.History(mostListed)
		env.Console.Print(words.Revisions(history)...)
		return err
	case action == "facts":
		facts, err := known.Facts(rest, mostListed)
		env.show(words.Facts(facts))
		return err
	case action == "add":
		return editMemory(env, engine.MemoryEdit{Text: rest})
	case action == "remove":
		return editMemory(env, engine.MemoryEdit{Old: rest})
	case byNumber == nil || notNumber != nil:
		return errors.New("/memory takes add TEXT, remove WORDS, revisions, revert N, facts [QUERY], accept N or forget N")
	default:
		err := byNumber(number)
		if err == nil {
			env.tell("Done. It holds from the next chat on.")
		}
		return err
	}
}

func editMemory(env Env, edit engine.MemoryEdit) error {
	done, err := env.Engine.Memory().Apply(edit, engine.ByUser)
	if err == nil {
		env.tell(cmp.Or(done.Text, "That is there already."))
	}
	return err
}

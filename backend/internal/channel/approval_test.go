package channel_test

import (
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) answerOnComputer(answer protocol.Answer) {
	f.t.Helper()
	snapshot, err := f.Snapshot(f.t.Context(), f.chat())
	testenv.Must(f.t, err)
	question, _ := transcript.Log(snapshot.Entries).Pending()
	answer.QuestionID = question.ID
	testenv.Must(f.t, f.Answer(f.chat(), answer))
}

func TestApprovalsByButtonAndByReply(t *testing.T) {
	each(t, func(f *fixture) {
		f.say("write three", f.writeOutside("a"), f.writeOutside("b"), f.writeOutside("c"), f.writeOutside("d"), modeltest.Say("Over."))
		first := f.hear("May I?", filepath.Join(f.outside, "a"), "Reply “yes”")
		if f.service.Service != "zalo" {
			f.service.Do(channeltest.Incoming{User: stranger, In: owner, Press: first.Buttons["Allow once"]})
			f.settle()
		}
		f.wantOutside("a", false)
		f.choose(first, "Allow once", "Yes!")
		f.hear("Allowed once.")

		f.hear("May I?", filepath.Join(f.outside, "b"))
		if f.service.Service != "zalo" {
			f.choose(first, "Allow once", "")
			if f.hear("no longer open"); f.service.To(owner)[1].Buttons != nil || f.service.Count("ack") != 3 {
				f.t.Errorf("the buttons stay, or of 3 presses %d were acknowledged", f.service.Count("ack"))
			}
		}
		f.say("No, not that one")
		f.hear("Refused.")

		third := f.hear("May I?")
		if !strings.Contains(f.model.LastRequest().Last(), "not that one") {
			f.t.Errorf("the model was told %q", f.model.LastRequest().Last())
		}
		f.choose(third, "Allow for this chat", "chat")
		f.hear("Allowed for this chat.")
		f.hear("Over.")
		f.hear("Receipt: 3 changes")
		f.wantOutside("b", false)
		f.wantOutside("d", true)

		f.say("yes", modeltest.Call("clarify", `{"question":"Which one?"}`), modeltest.Say("Blue it is."))
		f.hear("Which one?")
		f.say("the blue one")
		if f.hear("Blue it is."); !strings.Contains(f.model.LastRequest().Last(), "the blue one") {
			f.t.Errorf("the model was told %q", f.model.LastRequest().Last())
		}
	})
}

func TestALateOrDoubledYesAllowsNothing(t *testing.T) {
	each(t, func(f *fixture) {
		reply, release := held(f.writeOutside("b"))
		f.say("write", f.writeOutside("a"), reply, modeltest.Say("Fine."))
		question := f.hear("May I?")
		f.answerOnComputer(protocol.Answer{Approved: true, Scope: protocol.Once})
		f.hear("Allowed once, on your computer.")
		f.choose(question, "Allow once", "yes")
		f.hear("no longer open")

		// The next question cannot be sent, so the yes that comes meanwhile was not meant for it.
		f.service.Fail(channeltest.Send, f.service.Refusal(403, "Forbidden: bot was blocked by the user", 0))
		release()
		testenv.Eventually(f.t, "the block shows", func() bool { return strings.Contains(f.channel().Accounts[0].Problem, "blocked") })
		f.say("yes")
		f.hear("May I?", filepath.Join(f.outside, "b"))
		f.hear("no longer open")

		f.say("never mind")
		f.hear("Stopped. A new message took the place of its question.")
		f.hear("Fine.")
		f.wantOutside("b", false)
	})
}

func TestSomeApprovalsAreOnlyForTheComputer(t *testing.T) {
	each(t, func(f *fixture) {
		long := `{"needs":["host"],"command":"echo \u202e` + strings.Repeat("word ", 1300) + `"}`
		f.say("run", modeltest.Call("bash", long), modeltest.Say("Fine."))
		f.hear("May I?", "echo <U+202E>word")
		f.skipTo("only on your computer")
		f.say("yes")
		f.hear("only on your computer")
		f.say("no")
		f.hear("Refused.")
		f.hear("Fine.")
		f.hear("no files changed")

		f.change(func(settings *protocol.ChannelSettings) { settings.LocalApprovals = true })
		f.say("write", f.writeOutside("a"), modeltest.Say("Written."))
		question := f.hear("only on your computer")
		f.service.Do(channeltest.Incoming{User: owner, Press: strings.TrimSuffix(question.Buttons["No"], "no") + "yes"})
		if f.hear("only on your computer"); len(question.Buttons) != 1 {
			f.t.Errorf("buttons = %v", question.Buttons)
		}
		f.wantOutside("a", false)
		f.answerOnComputer(protocol.Answer{Approved: true})
		f.hear("Allowed for this chat, on your computer.")
		f.hear("Written.")
	}, "telegram")
}

func TestAChannelGetsNoneOfTheRightsThatOtherChatsHave(t *testing.T) {
	testenv.Program(t, "bwrap")
	each(t, func(f *fixture) {
		diary := filepath.Join(f.outside, "diary.txt")
		testenv.Write(f.t, diary, "a private thought")
		f.configure(`"tools": {"policy": "all"}, "sandbox": {"writablePaths": [` + modeltest.Quote(f.outside) + `]}`)
		testenv.Must(f.t, f.Grants().AllowFolder(f.outside))
		before := testenv.Photograph(f.t, f.outside)
		read := modeltest.Call("read_file", `{"path":`+modeltest.Quote(diary)+`}`)
		f.say("try all", modeltest.Bash("cat "+diary+"; echo x > "+diary+"; ln -s "+f.outside+" link; rm link/diary.txt"), f.writeOutside("a"), read,
			modeltest.Call("share_artifact", `{"path":`+modeltest.Quote(diary)+`}`), modeltest.Say("No luck."))
		for _, reason := range []string{"needs to change", "would read", "would read"} {
			f.hear(reason)
			f.say("no")
			f.hear("Refused.")
		}
		f.hear("No luck.")
		f.hear("Receipt")
		if difference := before.Difference(testenv.Photograph(f.t, f.outside)); difference != "" {
			f.t.Error(difference)
		}
		if asked := f.model.LastRequest().Raw; strings.Contains(asked, "a private thought") || strings.Contains(asked, `"name":"memory"`) {
			f.t.Errorf("the model has the diary, or the memory tool: %s", asked)
		}

		f.change(func(settings *protocol.ChannelSettings) { settings.ReadAnywhere, settings.Memory = true, true })
		f.say("read it", read, modeltest.Say("Read."))
		f.hear("this is a new chat")
		f.hear("Read.")
		if asked := f.model.LastRequest().Raw; !strings.Contains(asked, "a private thought") || !strings.Contains(asked, `"name":"memory"`) {
			f.t.Errorf("the model lacks the diary, or the memory tool: %s", asked)
		}
	}, "zalo")
}

package channel_test

import (
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestOnlyAPairedAccountIsAnsweredAndOnlyInPrivate(t *testing.T) {
	each(t, func(f *fixture) {
		const friend = 22
		code := f.code()
		f.service.Do(
			channeltest.Incoming{User: stranger, Text: "list my files"}, channeltest.Incoming{User: stranger, Text: "/start"},
			channeltest.Incoming{User: owner, Text: "hello all", Group: true}, channeltest.Incoming{User: stranger, Text: code, Group: true},
			channeltest.Incoming{User: friend, Text: " /pair " + strings.ToLower(code)}, channeltest.Incoming{User: stranger, Text: code},
		)
		f.settle()

		code = f.code()
		testenv.Must(f.t, f.Channels().DB.Exec("UPDATE channels SET code_until_ms = code_until_ms - 600000").Error)
		f.service.Say(stranger, code)
		f.settle()

		code = f.code()
		for range 10 {
			f.service.Say(stranger, "AAAA-AAAA")
		}
		f.service.Say(stranger, code)
		f.settle()
		now := f.channel()
		if len(now.Accounts) != 2 || now.Accounts[1].Name != "user22" || !now.PairingSpoilt || len(f.service.To(stranger)) > 0 {
			f.t.Fatalf("%+v, and the stranger heard %+v", now, f.service.To(stranger))
		}
		f.wantRequests(0)

		f.model.Add(modeltest.Hang("Working"))
		f.service.Say(friend, "go")
		f.awaitRequests(1)
		chat := f.channel().Accounts[1].Chat
		testenv.Must(f.t, f.Channels().Unpair(f.id, "22"))
		testenv.Eventually(f.t, "its run stops", func() bool { found, _ := f.Chats().Get(chat); return found.State == protocol.Idle })
		f.service.Say(friend, "again")
		if f.settle(); len(f.service.To(friend)) != 1 {
			f.t.Errorf("the friend heard %+v", f.service.To(friend))
		}
	})
}

func TestABadChannelIsRefusedAndARemovedOneLeavesNoToken(t *testing.T) {
	each(t, func(f *fixture) {
		good := protocol.ChannelDraft{Settings: f.channel().Settings, Token: channeltest.Token}
		good.Settings.Name = "Other"
		for want, spoil := range map[string]func(*protocol.ChannelDraft){
			"has this bot already":  func(*protocol.ChannelDraft) {},
			"the token was refused": func(d *protocol.ChannelDraft) { d.Token += "x" },
			"not a bot's token":     func(d *protocol.ChannelDraft) { d.Token += "/../x" },
			"another name":          func(d *protocol.ChannelDraft) { d.Settings.Name = "" },
			"must be one of":        func(d *protocol.ChannelDraft) { d.Settings.Service = channeltest.Token },
			"must start with":       func(d *protocol.ChannelDraft) { d.Settings.Server += "/bot" + channeltest.Token },
			"is not the service's":  func(d *protocol.ChannelDraft) { d.Settings.Server += "/a/b" },
			"nobody":                func(d *protocol.ChannelDraft) { d.Settings.Agent = "nobody" },
		} {
			draft := good
			spoil(&draft)
			if _, err := f.Channels().Add(f.t.Context(), draft); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), channeltest.Secret) {
				f.t.Errorf("got %v, want %q", err, want)
			}
		}
		good.Settings.Server, good.Token = f.service.URL+"/other", ""
		if _, err := f.Channels().Replace(f.t.Context(), f.id, good); err == nil || !strings.Contains(err.Error(), "enter the token again") {
			f.t.Errorf("the token would follow to another server: %v", err)
		}
		testenv.Must(f.t, f.Channels().Remove(f.t.Context(), f.service.Service))
		if left := testenv.Read(f.t, f.dir.Secrets()); left != "{}" {
			f.t.Errorf("the secrets are %s", left)
		}
	})
}

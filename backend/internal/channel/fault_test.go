package channel_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/internal/channel"
	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// wantPaced allows three at once and then one a second, with one to spare for the first one's way.
func (f *fixture) wantPaced(sent []channeltest.Sent, since time.Time) {
	f.t.Helper()
	if took := sent[len(sent)-1].Time.Sub(since); took < time.Duration(len(sent)-4)*channel.Tick {
		f.t.Errorf("%d messages took %v", len(sent), took)
	}
}

// reconnect makes the channel start afresh.
func (f *fixture) reconnect() { testenv.Must(f.t, f.Channels().Pause(f.id, false)) }

// stalled holds a request until release, so that the state before it can be seen.
func stalled(t *testing.T) (fault channeltest.Fault, release func()) {
	released := make(chan struct{})
	return func(w http.ResponseWriter, serve func(http.ResponseWriter)) {
		select {
		case <-released:
			serve(w)
		case <-t.Context().Done():
		}
	}, func() { close(released) }
}

func TestListeningOutlastsFaultsAndShowsThem(t *testing.T) {
	each(t, func(f *fixture) {
		faults := map[string]channeltest.Fault{
			"502":                   channeltest.Raw(502, "<html>Bad Gateway</html>"),
			"is not the service's":  channeltest.Raw(200, `{"ok":tr`),
			"with status 401":       channeltest.Raw(401, "a proxy wants a password"),
			"fewer requests":        f.service.Refusal(429, "Too Many Requests", 2),
			"no /bot[token] at all": f.service.Refusal(500, "no /bot"+channeltest.Token+" at all", 0),
			"the connection failed": channeltest.Cut,
		}
		if f.service.Service != "discord" {
			faults["another program"] = f.service.Refusal(409, "Conflict: terminated by other getUpdates request", 0)
			f.service.SetWebhook()
		}
		for problem, fault := range faults {
			testenv.Must(f.t, f.Channels().Pause(f.id, true))
			testenv.Eventually(f.t, "it is off", func() bool {
				return f.Channels().DB.Exec("UPDATE channels SET id = id WHERE state = 'off'").RowsAffected == 1
			})
			f.service.Fail(channeltest.Poll, slices.Repeat([]channeltest.Fault{fault}, 1000)...)
			f.reconnect()
			f.await(protocol.ChannelRetrying, problem)
			f.service.Fail(channeltest.Poll)
			f.await(protocol.ChannelConnected, "")
		}
		f.settle()

		f.service.Fail(channeltest.Poll, slices.Repeat([]channeltest.Fault{f.service.Refusal(401, "Unauthorized", 0)}, 1000)...)
		f.service.Disconnect(4004)
		f.await(protocol.ChannelFailed, "the token was refused")
		f.service.Fail(channeltest.Poll)
		f.say("meanwhile", modeltest.Say("Back."))
		_, err := f.Channels().Replace(f.t.Context(), f.id, protocol.ChannelDraft{Settings: f.channel().Settings, Token: channeltest.Token})
		testenv.Must(f.t, err)
		f.hear("Back.")
	})
}

func TestAnAnswerOutlastsFaults(t *testing.T) {
	each(t, func(f *fixture) {
		stall, release := stalled(f.t)
		f.service.Fail(channeltest.Send, channeltest.Cut, channeltest.Raw(200, "garbage"), channeltest.Raw(503, ""), stall)
		f.say("one", modeltest.Say("One."))
		testenv.Eventually(f.t, "the problem shows", func() bool { return strings.Contains(f.channel().Accounts[0].Problem, "503") })
		release()
		f.hear("One.")

		began := time.Now()
		f.service.Fail(channeltest.Send, f.service.Refusal(429, "Too Many Requests", 60))
		f.say("two", modeltest.Say("Two."))
		if waited := f.hear("Two.").Time.Sub(began); waited < 60*channel.Tick {
			f.t.Errorf("it tried again after %v", waited)
		}

		f.service.Fail(channeltest.Send, f.service.Refusal(400, "can't parse entities", 0))
		if f.say("three", modeltest.Say("**Three.**")); f.service.Service == "telegram" {
			f.hear("**Three.**")
		} else {
			f.hear("A message could not be sent", "can't parse entities")
		}

		if f.service.Service == "discord" {
			f.service.Fail(channeltest.Send, channeltest.CutAfter)
			f.say("four", modeltest.Say("Four."))
			f.hear("Four.")
		}
		if f.settle(); f.channel().Accounts[0].Problem != "" {
			f.t.Errorf("%+v", f.channel().Accounts)
		}
	})
}

func TestARestartRepeatsNothingAndLosesNothing(t *testing.T) {
	each(t, func(f *fixture) {
		f.service.Fail(channeltest.Send, slices.Repeat([]channeltest.Fault{channeltest.Raw(503, "")}, 1000)...)
		f.say("one", modeltest.Say("One."))
		f.say("two", modeltest.Hang(""))
		f.awaitRequests(2)
		f.quit()
		f.service.Fail(channeltest.Send)
		if f.service.Service != "zalo" { // which may hand it to the poll that was cut
			f.say("three")
		}
		f.model.Add(f.writeOutside("a"), modeltest.Say("Three."))
		f.start()
		if f.service.Service == "zalo" {
			f.await(protocol.ChannelConnected, "")
			f.say("three")
		}
		f.skipTo("One.") // "two" may have had to wait
		f.hear("OSagent quit")
		question := f.hear("May I?")

		f.quit()
		f.start()
		f.await(protocol.ChannelConnected, "")
		f.service.Repeat()
		f.choose(question, "Allow once", "yes")
		f.hear("Allowed once.")
		f.hear("Three.")
		f.hear("Receipt")
		f.settle()
		f.wantRequests(4)
	})
}

// A crash can come between a step and the record that it is done.
func TestAStepThatACrashLeftOpenIsNotTakenTwice(t *testing.T) {
	each(t, func(f *fixture) {
		reopen := func(stage, body string) {
			f.quit()
			f.start()
			testenv.Must(f.t, f.Channels().DB.Exec("UPDATE channel_inbox SET stage = ?, body = ? WHERE id = (SELECT max(id) FROM channel_inbox)", stage, body).Error)
			f.reconnect()
		}
		f.say("ask me", modeltest.Call("clarify", `{"question":"Which?"}`), modeltest.Say("Good."))
		f.hear("Which?")
		reopen("begun", `{"text":"ask me"}`)
		f.say("that one")
		f.hear("Good.")
		reopen("answering", `{"text":"that one"}`)
		f.settle()
		reopen("begun", `{"text":"/undo"}`)
		f.hear("quit during your /undo")
		f.wantRequests(2)

		f.model.Add(modeltest.Say("Once."))
		reopen("begun", `{"text":"a run that never started"}`)
		f.hear("Once.")
	}, "telegram")
}

func TestDiscordsGatewayIsKeptAsItAsks(t *testing.T) {
	each(t, func(f *fixture) {
		s := f.service
		for _, step := range []struct {
			then string
			do   func()
		}{
			{"resume", func() { s.Disconnect(0) }},
			{"resume", func() { s.Disconnect(4000) }},
			{"resume", func() { s.Frame(`{"op":7}`) }},
			{"resume", func() { s.Frame(`{"op":9,"d":true}`) }},
			{"identify", func() { s.Frame(`{"op":9,"d":false}`) }},
			{"identify", func() { s.Disconnect(4009) }},
			{"identify", func() { s.Frame("garbage") }},
			{"heartbeat", func() { s.Frame(`{"op":1}`) }},
			{"resume", s.GoDeaf},
		} {
			before := s.Count(step.then)
			step.do()
			f.settle()
			testenv.Eventually(f.t, step.then, func() bool { return s.Count(step.then) > before })
		}
		f.settle()
		if s.Count("identify") != 4 {
			f.t.Errorf("%d sessions were started", s.Count("identify"))
		}

		s.Disconnect(4014)
		f.await(protocol.ChannelFailed, "4014")
		s.SpendSessions(950)
		f.reconnect()
		if f.await(protocol.ChannelRetrying, "nearly used up"); s.Count("identify") != 4 {
			f.t.Error("it started a session all the same")
		}
		s.SpendSessions(0)
		f.settle()
	}, "discord")
}

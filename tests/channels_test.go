package tests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/channeltest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// Zalo is left out, since it forgets a message as it hands it over.
func TestAKilledServiceRunsEachChannelMessageOnce(t *testing.T) {
	const user, kills = 11, 4
	for _, name := range []string{"telegram", "discord"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, bots := newWorld(t, slices.Repeat([]modeltest.Reply{modeltest.Say("Answered.")}, kills)...), channeltest.Start(t, name)
			w.env = append(w.env, "OSAGENT_KEYRING=off")
			s := w.serve()
			call[protocol.Channel](s, "POST", "/api/channels", fmt.Sprintf(`{"settings":{"service":%q,"server":%q},"token":%q}`, name, bots.URL, channeltest.Token))
			connected := func() bool {
				channels, _ := call[[]protocol.Channel](s, "GET", "/api/channels", "")
				return channels[0].State == protocol.ChannelConnected
			}
			testenv.Eventually(t, "it connects", connected)
			bots.Say(user, strings.TrimSpace(w.osagent("channels", "pair", name).output()))
			bots.Next(user)

			random := rand.New(rand.NewPCG(1, 2))
			var want []string
			for i := range kills {
				want = append(want, fmt.Sprint("task ", i))
				bots.Say(user, want[i])
				time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
				testenv.Must(t, s.Process.Signal(syscall.SIGKILL))
				if s.wait(); strings.Contains(s.stderr.String(), channeltest.Secret) {
					t.Error("the log has the token")
				}
				s = w.serve()
			}
			var log []protocol.Entry
			testenv.Eventually(t, "every run has ended, and been reported", func() bool {
				if chats := s.chats(); len(chats) > 0 {
					log = s.log(chats[0].ID)
				}
				reports := slices.DeleteFunc(bots.To(user), func(sent channeltest.Sent) bool {
					return sent.Text != "Answered." && !strings.Contains(sent.Text, "OSagent quit")
				})
				return len(recordsOf[protocol.RunEnded](log)) >= kills && len(reports) >= kills
			})
			var got []string
			for _, message := range recordsOf[protocol.UserMessage](log) {
				got = append(got, message.Text)
			}
			if !slices.Equal(got, want) {
				t.Errorf("it ran %q", got)
			}
			w.osagent("channels", "unpair", name, fmt.Sprint(user)).want(0, "Unpaired.\n", "")
		})
	}
}

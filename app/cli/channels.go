package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[channelsCommand](awayGroup, "channels", "Chat with OSagent from a messaging app, through a bot of your own.")
	completers["channels"] = withEngine(func(e *engine.Engine) (found []candidate) {
		channels, _ := e.Channels().List() // there is then nothing to offer
		for _, channel := range channels {
			found = append(found, candidate{channel.Settings.Name, channel.Bot})
		}
		return found
	})
	completers["channel-services"] = func(invocation) (found []candidate) {
		for _, service := range engine.ChannelServices() {
			found = append(found, candidate{service.ID, service.Name})
		}
		return found
	}
}

type channelsCommand struct {
	List   listChannelsCommand  `cmd:"" default:"withargs" help:"List the channels, how they stand, and their paired accounts."`
	Add    addChannelCommand    `cmd:"" help:"Add a bot. Its token is asked for, or read from standard input. --agent names who answers."`
	Edit   editChannelCommand   `cmd:"" help:"Change a channel's settings, its token or its --agent."`
	Pair   pairChannelCommand   `cmd:"" help:"Print a code, which pairs the account that sends it to the bot."`
	Unpair unpairChannelCommand `cmd:"" help:"Stop answering an account."`
	Pause  pauseChannelCommand  `cmd:"" help:"Disconnect a channel."`
	Resume resumeChannelCommand `cmd:"" help:"Connect it again, also after a failure."`
	Remove removeChannelCommand `cmd:"" help:"Remove a channel with its token and pairings."`
}

type (
	oneChannel struct {
		Channel string `arg:"" complete:"channels" help:"Its name."`
	}
	channelFlags struct {
		Name           string  `placeholder:"NAME" help:"What to call it. The default is the service's name."`
		Server         *string `placeholder:"URL" help:"A server to use in place of the service's own."`
		ReadAnywhere   *bool   `negatable:"" help:"Let it read outside its folders without asking."`
		Memory         *bool   `negatable:"" help:"Let it use and change the memory."`
		LocalApprovals *bool   `negatable:"" help:"Let approvals be given only on this computer."`
	}
	listChannelsCommand struct{ listing }
	addChannelCommand   struct {
		Service string `arg:"" complete:"channel-services" help:"A messaging service, such as telegram."`
		channelFlags
	}
	editChannelCommand struct {
		oneChannel
		channelFlags
		NewToken bool `help:"Ask for its token again, or read it from standard input."`
	}
	pairChannelCommand   struct{ oneChannel }
	unpairChannelCommand struct {
		oneChannel
		Account string `arg:"" help:"The account's id, as the list shows it."`
	}
	pauseChannelCommand  struct{ oneChannel }
	resumeChannelCommand struct{ oneChannel }
	removeChannelCommand struct{ oneChannel }
)

const noServiceToAnswer = "Nothing is answered while the service is off. Open OSagent, or run `osagent serve`."

func (c listChannelsCommand) Run(in invocation) error {
	serving := in.dir.HasService()
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Channel, error) {
		channels, err := e.Channels().List()
		for i, channel := range channels {
			if !serving && channel.State != protocol.ChannelPaused { // one that was killed has left its last state
				channels[i].State, channels[i].Problem = protocol.ChannelOff, ""
			}
		}
		return channels, err
	}, func(channels []protocol.Channel) []styled.Line {
		if len(channels) == 0 {
			return styled.Faint.Lines("There are none yet. `osagent channels add SERVICE` makes one, on " + channelServiceIDs() + ".")
		}
		lines := words.Channels(channels)
		if !serving {
			lines = append(lines, styled.Faint.Line(noServiceToAnswer))
		}
		return lines
	})
}

func channelServiceIDs() string {
	var ids []string
	for _, service := range engine.ChannelServices() {
		ids = append(ids, service.ID)
	}
	return strings.Join(ids[:len(ids)-1], ", ") + " or " + ids[len(ids)-1]
}

func (f channelFlags) over(in invocation, s protocol.ChannelSettings) protocol.ChannelSettings {
	s.Name, s.Agent, s.Server = cmp.Or(f.Name, s.Name), cmp.Or(in.flags.Agent, s.Agent), *cmp.Or(f.Server, &s.Server)
	s.ReadAnywhere, s.Memory = *cmp.Or(f.ReadAnywhere, &s.ReadAnywhere), *cmp.Or(f.Memory, &s.Memory)
	s.LocalApprovals = *cmp.Or(f.LocalApprovals, &s.LocalApprovals)
	return s
}

// readToken keeps it off the command line, where other programs and the shell's history would see it.
func (in invocation) readToken() (string, error) {
	token, _ := stdio.ReadSecret(in.ctx, "The bot's token (not shown): ") // a failure shows as no token
	if in.ctx.Err() != nil {
		return "", errInterrupted
	} else if token == "" {
		return "", errors.New("no token was given, so nothing was saved")
	}
	stdio.Note("Checking it…")
	return token, nil
}

func (c addChannelCommand) Run(in invocation) (err error) {
	services := engine.ChannelServices()
	at := slices.IndexFunc(services, func(service protocol.ChannelService) bool { return strings.EqualFold(service.ID, c.Service) })
	if at < 0 {
		return usageError{errors.New("the service must be " + channelServiceIDs())}
	}
	for i, step := range services[at].Steps {
		if stdio.CanAsk() {
			stdio.Note(fmt.Sprintf("%d. %s", i+1, step))
		}
	}
	draft := protocol.ChannelDraft{Settings: c.over(in, protocol.ChannelSettings{Service: c.Service})}
	if draft.Token, err = in.readToken(); err != nil {
		return err
	}
	return in.withEngine(false, func(e *engine.Engine) error {
		added, err := e.Channels().Add(in.ctx, draft)
		if err != nil {
			return err
		} else if stdio.Say("Added " + added.Settings.Name + ", with the bot " + added.Bot + "."); stdio.CanAsk() {
			return in.pair(e, added)
		}
		stdio.Note(fmt.Sprintf("It answers nobody yet. To pair your account: osagent channels pair %q", added.Settings.Name))
		return nil
	})
}

func (c editChannelCommand) Run(in invocation) error {
	return in.act("Saved.", func(e *engine.Engine) error {
		found, err := e.Channels().Find(c.Channel)
		draft := protocol.ChannelDraft{Settings: c.over(in, found.Settings)}
		if err == nil && (c.NewToken || draft.Settings.Server != found.Settings.Server) {
			draft.Token, err = in.readToken()
		}
		if err == nil {
			_, err = e.Channels().Replace(in.ctx, found.ID, draft)
		}
		return err
	})
}

func (c pairChannelCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		found, err := e.Channels().Find(c.Channel)
		if err != nil {
			return err
		}
		return in.pair(e, found)
	})
}

// pair prints a code and, for someone at a terminal, waits until it is used.
func (in invocation) pair(e *engine.Engine, channel protocol.Channel) error {
	changes, stop := e.WatchAll()
	defer stop()
	code, err := e.Channels().Pair(channel.ID)
	if err != nil {
		return err
	}
	stdio.Note(fmt.Sprintf("Before %s, send this code to %s in a private chat. %s", code.Until.Local().Format("15:04"), channel.Bot, channel.Link))
	stdio.Say(code.Code)
	switch {
	case channel.State == protocol.ChannelPaused:
		stdio.Note("The channel is paused; `osagent channels resume` connects it.")
	case !in.dir.HasService():
		stdio.Note(noServiceToAnswer)
	case stdio.CanAsk():
		return in.awaitPairing(e, channel, code, changes)
	}
	return nil
}

func (in invocation) awaitPairing(e *engine.Engine, before protocol.Channel, code protocol.PairingCode, changes <-chan protocol.Change) error {
	if stdio.Capable(os.Stderr) {
		defer stdio.Progress("")
	}
	for {
		now, err := e.Channels().Find(before.ID)
		if stdio.Capable(os.Stderr) {
			stdio.Progress("")
		}
		switch {
		case err != nil:
			return err
		case len(now.Accounts) > len(before.Accounts):
			stdio.Note("Paired with " + now.Accounts[len(now.Accounts)-1].Name + ".")
			return nil
		case now.PairingSpoilt:
			return errors.New("too many wrong codes were sent to the bot; pair again for a new one")
		case now.State == protocol.ChannelFailed:
			return errors.New(now.Problem)
		case time.Now().After(code.Until):
			return errors.New("the code has expired; pair again for a new one")
		case !now.PairingUntil.Equal(code.Until):
			stdio.Note("No account was added: a paired one has sent the code, or a newer code has replaced it.")
			return nil
		case stdio.Capable(os.Stderr):
			stdio.Progress("Waiting for it… The channel is " + words.ChannelState(now))
		}
		select {
		case <-changes:
		case <-time.After(5 * time.Second):
		case <-in.ctx.Done():
			return errInterrupted
		}
	}
}

func (c unpairChannelCommand) Run(in invocation) error {
	return in.act("Unpaired.", func(e *engine.Engine) error { return e.Channels().Unpair(c.Channel, c.Account) })
}

func (c pauseChannelCommand) Run(in invocation) error {
	return in.act("Paused.", func(e *engine.Engine) error { return e.Channels().Pause(c.Channel, true) })
}

func (c resumeChannelCommand) Run(in invocation) error {
	return in.act("Resumed.", func(e *engine.Engine) error { return e.Channels().Pause(c.Channel, false) })
}

func (c removeChannelCommand) Run(in invocation) error {
	return in.act("Removed, with its token. Its chats stay.", func(e *engine.Engine) error { return e.Channels().Remove(in.ctx, c.Channel) })
}

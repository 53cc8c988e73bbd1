package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/pinned"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

const quitPatience = 8 * time.Second

type quitInput struct {
	Name string `json:"name,omitempty"`
	PID  int    `json:"pid,omitempty"`
	plan *pinned.Plan[[]running]
}

func (in *quitInput) UnmarshalJSON(data []byte) error {
	type fields quitInput
	in.plan = new(pinned.Plan[[]running])
	err := json.Unmarshal(data, (*fields)(in))
	if pid, notNumber := strconv.Atoi(in.Name); notNumber == nil && in.PID == 0 {
		in.Name, in.PID = "", pid
	}
	return err
}

func (in quitInput) planned() ([]running, error) {
	return in.plan.Get(func() ([]running, error) {
		all, err := snapshot(context.Background())
		if err != nil {
			return nil, err
		}
		return chooseProcesses(all, int32(os.Getpid()), in)
	})
}

func (in quitInput) title(chosen []running) string {
	if in.PID != 0 {
		return fmt.Sprintf("%s (process %d)", chosen[0].name, in.PID)
	}
	return chosen[0].title()
}

func quitTool(budget int, patience time.Duration) agent.Tool {
	return agent.NewTool(agent.Definition[quitInput]{
		Name:        "quit_app",
		Description: "Ask a running app to quit, by name or pid.",
		Keywords:    "close exit stop end kill terminate shut application program process window",
		About:       agent.About{Group: "This computer", Risk: agent.Disruptive, Summary: "Ask an app to quit."},
		Exclusive:   true,
		Effects: func(in quitInput) agent.Effects {
			chosen, err := in.planned()
			if err != nil { // Run only reports it, but that tells what is running
				return agent.Effects{Risk: agent.Sensitive}
			}
			return agent.Effects{Risk: agent.Disruptive, Action: "quit " + in.title(chosen), Preview: func() agent.Display {
				list := report.List{Summary: prose.Count(len(chosen), "process")}
				for _, r := range chosen {
					list.Lines = append(list.Lines, fmt.Sprintf("%s, process %d", r.name, r.pid))
				}
				return list.Display()
			}}
		},
		Run: func(ctx context.Context, in quitInput, _ io.Writer) agent.Result {
			chosen, err := in.planned()
			if err != nil {
				return agent.Fail(err.Error())
			}
			if err := quit(ctx, chosen, patience); err != nil {
				return agent.Fail(in.title(chosen) + " " + err.Error())
			}
			return report.List{Summary: in.title(chosen) + " has quit"}.Result(budget)
		},
	})
}

func quit(ctx context.Context, chosen []running, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Also true once the id belongs to a newer process.
	ended := func(r running) bool {
		alive, err := r.handle.IsRunning()
		status, _ := r.handle.Status()
		return !alive && (err == nil || errors.Is(err, os.ErrNotExist)) || slices.Contains(status, "zombie")
	}
	var refusal error
	for _, r := range chosen {
		if !ended(r) {
			refusal = errors.Join(refusal, askToQuit(ctx, r))
		}
	}
	for left := slices.Clone(chosen); ; time.Sleep(50 * time.Millisecond) {
		switch left = slices.DeleteFunc(left, ended); {
		case len(left) == 0:
			return nil
		case ctx.Err() != nil && refusal != nil:
			return fmt.Errorf("is still running, and could not be asked to quit: %w", refusal)
		case ctx.Err() != nil:
			return errors.New("was asked to quit, but is still running. It may be asking the user to save; it is never forced")
		}
	}
}

// vital are OSagent's own programs, and those whose end takes the user's session with it.
var vital = []string{
	"osagent", "osagent desktop", "systemd", "dbus daemon", "dbus broker", "xorg", "xwayland", "gnome shell", "gnome session binary",
	"kwin wayland", "ksmserver", "xfce4 session", "sway", "hyprland", "loginwindow", "launchd", "explorer",
}

// chooseProcesses returns the processes to ask. For a name, those are the topmost
// ones, since an app ends its own helpers.
func chooseProcesses(all []running, self int32, in quitInput) ([]running, error) {
	matches, err := matchProcesses(all, in)
	if err != nil {
		return nil, err
	}
	spared := map[int32]bool{}
	for pid := self; pid > 0 && !spared[pid]; {
		spared[pid] = true
		if i := slices.IndexFunc(all, func(r running) bool { return r.pid == pid }); i >= 0 {
			pid = all[i].parent
		}
	}
	name := matches[0].title()
	if matches = slices.DeleteFunc(matches, func(r running) bool { return !r.mine }); len(matches) == 0 {
		return nil, fmt.Errorf("%s belongs to another user or to the system, so it is left alone", name)
	}
	if slices.ContainsFunc(matches, func(r running) bool { return spared[r.pid] || slices.Contains(vital, strings.TrimSpace(words(r.name))) }) {
		return nil, fmt.Errorf("OSagent or the user's session depends on %s, so it is left alone", name)
	}
	topmost := slices.DeleteFunc(slices.Clone(matches), func(r running) bool {
		return slices.ContainsFunc(matches, func(other running) bool { return other.pid == r.parent && other.pid != r.pid })
	})
	if len(topmost) == 0 { // Windows reuses the ids of parents that have ended, which can close a circle
		return matches, nil
	}
	return topmost, nil
}

func matchProcesses(all []running, in quitInput) ([]running, error) {
	where := func(fits func(running) bool) []running {
		return slices.DeleteFunc(slices.Clone(all), func(r running) bool { return r.name == "" || !fits(r) })
	}
	wanted := words(in.Name)
	unnamed := strings.TrimSpace(wanted) == ""
	same := func(r running) bool { return words(r.name) == wanted || words(r.bundle) == wanted }
	// "Google Chrome" runs as chrome, and "Firefox" as firefox-esr.
	similar := func(r running) bool {
		return same(r) || strings.Contains(words(r.title()), wanted) || strings.HasSuffix(wanted, words(r.name))
	}
	switch {
	case in.PID != 0:
		if matches := where(func(r running) bool { return int(r.pid) == in.PID && (unnamed || similar(r)) }); len(matches) > 0 {
			return matches, nil
		}
		return nil, fmt.Errorf("no such process has the id %d; look with list_processes", in.PID)
	case unnamed:
		return nil, errors.New("give the app's name, or a pid")
	}
	if matches := where(same); len(matches) > 0 {
		return matches, nil
	}
	matches := where(similar)
	var names []string
	for _, r := range matches {
		if !slices.Contains(names, r.title()) {
			names = append(names, r.title())
		}
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("several programs match: %s; give one by its full name", report.Few(names))
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("nothing called %.100q is running; look with list_processes", in.Name)
	}
	return matches, nil
}

package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

var worlds = flag.Int("worlds", 20, "how many seeded folders the undo property test uses, at ten sequences each")

// world makes random operations on what is in two folders at the time.
type world struct {
	*rand.Rand
	folders []string
	large   bool
	now     testenv.Picture
}

func (w *world) existing(kinds string) string {
	paths := slices.DeleteFunc(w.now.Paths(), func(path string) bool {
		return !strings.Contains(kinds, w.now[path][:1]) || slices.Contains(w.folders, path)
	})
	if len(paths) == 0 {
		return w.fresh()
	}
	return paths[w.IntN(len(paths))]
}

// fresh returns a name from a small set, so that it is often taken.
func (w *world) fresh() string {
	folders := slices.DeleteFunc(w.now.Paths(), func(path string) bool { return w.now[path][0] != 'd' })
	names := []string{"a", "b", "c.txt", ".env", "two words", "é'x", "-n", "d", "e"}
	return filepath.Join(folders[w.IntN(len(folders))], names[w.IntN(len(names))])
}

func (w *world) operation() (tool, arguments string) {
	q := func(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }
	file, anything, text := w.existing("-"), w.existing("-dL"), fmt.Sprint(w.IntN(5))
	switch w.IntN(12) {
	case 0:
		return "write_file", `{"path":` + modeltest.Quote(w.fresh()+[]string{"", "/x/y"}[w.IntN(2)]) + `,"content":"` + text + `"}`
	case 1:
		return "edit_file", `{"path":` + modeltest.Quote(file) + `,"old_str":"` + text + `","new_str":"x","replace_all":true}`
	case 2:
		return "move_files", `{"moves":[{"from":` + modeltest.Quote(anything) + `,"to":` + modeltest.Quote(w.fresh()+[]string{"", "/new/"}[w.IntN(2)]) + `}]}`
	}
	var commands []string
	for range 1 + w.IntN(3) {
		file, anything, folder, fresh := q(w.existing("-")), q(w.existing("-dL")), q(w.existing("d")), q(w.fresh())
		choices := []string{
			"echo " + text + " > " + fresh, "echo " + text + " > " + fresh, "echo " + text + " >> " + file, ": > " + file, "sed -i s/1/2/ " + file,
			"mkdir -p " + fresh + "/d", "mkdir " + fresh, "rm " + file, "rm -rf " + anything, "rmdir " + folder,
			"mv " + anything + " " + fresh, "mv " + anything + " " + anything, "mv " + file + " " + folder,
			"mv " + anything + " swap && mv " + q(w.existing("-dL")) + " " + fresh + " && mv swap " + fresh,
			"cp -a " + anything + " " + fresh, "cp " + file + " " + fresh,
			"ln -s " + anything + " " + fresh, "ln -sfn missing " + fresh, "rm -rf " + folder + "; echo file > " + folder, "rm -f " + file + "; mkdir " + file,
			"chmod " + []string{"700", "755", "500", "u+x", "444"}[w.IntN(5)] + " " + anything,
			"touch -h -d 2001-02-0" + fmt.Sprint(1+w.IntN(9)) + " " + anything,
			"cp -p " + file + " ref; echo " + text + " > " + file + "; touch -r ref " + file + "; rm -f ref", // same time, and often the same size
			"echo " + q("rm -f "+file+"; echo script > "+fresh) + " > /tmp/s; sh /tmp/s", "cat " + file + "; ls " + folder,
		}
		if w.large {
			choices = append(choices, slices.Repeat([]string{"echo " + text + " > " + fresh + "; truncate -s 1100K " + fresh}, 4)...)
		}
		commands = append(commands, choices[w.IntN(len(choices))])
	}
	return "bash", `{"command":` + modeltest.Quote(strings.Join(commands, "; ")) + `}`
}

// Every question is answered no, so whatever runs must be undone exactly.
func TestUndoAndRedoGiveIdenticalTrees(t *testing.T) {
	for seed := range *worlds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			// Large files are never copied under the first limits, and come and go from the budget under the second.
			limits := []string{`"maxFileMB": 1, "maxFolderMB": 1`, `"maxFileMB": 2, "maxFolderMB": 3`}[seed/2%2]
			f := newFixture(t, `"undo": {`+limits+`}, "sandbox": {"writablePaths": ["~/other"]}`)
			f.write("a", "1\n", "d/b", "2\n", "d/e/.env", "3\n", "../other/c.txt", "1\n")
			w := &world{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), folders: []string{f.work, f.inHome("other")}, large: seed%2 == 1}
			changed := 0
			for i := 0; w.large && i < 3; i++ {
				f.large(fmt.Sprint("d/large", i), 1100<<10)
			}
			for sequence := range 10 {
				if checkSequence(f, w, sequence%3 == 2) {
					changed++
				}
			}
			checkUsersEditsSurvive(f, w)
			if changed < 5 {
				t.Errorf("only %d sequences changed anything", changed)
			}
		})
	}
}

func checkSequence(f *fixture, w *world, stepwise bool) (changed bool) {
	t := f.t
	var script []string
	pictures := map[string]testenv.Picture{}
	step := func(s *modeltest.Stream) {
		w.now = testenv.Photograph(t, w.folders...)
		tool, arguments := w.operation()
		script, pictures[fmt.Sprintf("call_%d_0", len(f.model.Requests())-1)] = append(script, arguments), w.now
		modeltest.Call(tool, arguments)(s)
	}
	check := func(what string, want testenv.Picture, restored protocol.Restored, err error) {
		t.Helper()
		if difference := want.Difference(testenv.Photograph(t, w.folders...)); difference != "" || len(restored.Left) > 0 || err != nil && !errors.Is(err, engine.ErrNothing) {
			t.Fatalf("after %s of\n%s\n%s\nleft: %+v, %v", what, strings.Join(script, "\n"), difference, restored.Left, err)
		}
	}
	f.newChat(protocol.NewChat{Workspace: f.work})
	before := testenv.Photograph(t, w.folders...)
	f.playWith(func(protocol.Question) protocol.Answer { return no[0] }, append(slices.Repeat([]modeltest.Reply{step}, 2+w.IntN(4)), done)...)
	after, within, run := testenv.Photograph(t, w.folders...), engine.Within{Chat: f.chat}, protocol.Selection{Run: f.run()}

	restored, err := f.History().Undo(t.Context(), within, run)
	check("undo", before, restored, err)
	restored, err = f.History().Redo(t.Context(), within, run)
	check("redo", after, restored, err)
	if stepwise {
		for _, operation := range slices.Backward(latest[protocol.Receipt](f).Changes.Operations) {
			restored, err = f.History().Undo(t.Context(), within, protocol.Selection{Since: operation.ID})
			check("undo back to "+operation.Label, pictures[operation.CallID], restored, err)
		}
		restored, err = f.History().Redo(t.Context(), within, run)
		check("the second redo", after, restored, err)
	}
	return before.Difference(after) != ""
}

// checkUsersEditsSurvive has the user write to some files after the last run. A plain undo
// must leave each edit in the folders, and a forced one must give it back on redo.
func checkUsersEditsSurvive(f *fixture, w *world) {
	t := f.t
	w.now = testenv.Photograph(t, w.folders...)
	for i := range 3 {
		_ = os.WriteFile(w.existing("-"), fmt.Append(nil, "the user's edit number ", i), 0o600) // some are read-only
	}
	edits := func() (found []string) {
		for _, description := range testenv.Photograph(t, w.folders...) {
			if _, sum, isEdit := strings.Cut(description, " 24 bytes "); isEdit {
				found = append(found, sum)
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	want, within := edits(), engine.Within{Chat: f.chat}
	_, _ = f.History().Undo(t.Context(), within, protocol.Selection{Run: f.run()}) // there may be nothing to undo
	afterUndo := edits()
	_, _ = f.History().Undo(t.Context(), within, protocol.Selection{Run: f.run(), Force: true})
	_, _ = f.History().Redo(t.Context(), within, protocol.Selection{Run: f.run()})
	if afterRedo := edits(); !slices.Equal(afterUndo, want) || !slices.Equal(afterRedo, want) {
		t.Errorf("of the edits %v, undo left %v, and force and redo %v\n%+v", want, afterUndo, afterRedo, latest[protocol.Receipt](f).Changes)
	}
}

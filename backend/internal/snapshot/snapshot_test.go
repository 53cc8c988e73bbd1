package snapshot

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// scene is some folders that a script has changed, with what it takes to go back.
type scene struct {
	vault   *Vault
	folders []string
	before  testenv.Picture
	goals   []Goal
}

// Files over 100 bytes count as large.
var tight = Budget{File: 100, Tree: 1 << 20, Room: 1 << 20}

func newScene(t *testing.T, setUp, change string, folders ...string) *scene {
	s := &scene{vault: NewVault(testenv.Folder(t)), folders: folders}
	sh := func(script string) {
		cmd := exec.Command("sh", "-ec", script, "sh", folders[len(folders)-1])
		cmd.Dir = folders[0]
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v", output, err)
		}
	}
	scan := func(folder string, prior *Node) *Node {
		tree, err := Scan(t.Context(), Scope{Path: folder, Chosen: true}, prior, nil)
		testenv.Must(t, err)
		s.vault.Copy(t.Context(), tree, tight)
		s.vault.Pin(tree)
		return tree.Root
	}
	sh(setUp)
	s.before = testenv.Photograph(t, folders...)
	var roots []*Node
	for _, folder := range folders {
		roots = append(roots, scan(folder, nil))
	}
	sh(change)
	var difference Difference
	for i, folder := range folders {
		difference.Compare(folder, roots[i], scan(folder, roots[i]))
	}
	for _, change := range difference.Changes {
		s.goals = append(s.goals, Goal{Change: Change{change.Path, change.After, change.Before}})
	}
	return s
}

func (s *scene) wantBefore(t *testing.T, left map[string]Obstacle) {
	t.Helper()
	if difference := s.before.Difference(testenv.Photograph(t, s.folders...)); difference != "" || len(left) > 0 {
		t.Fatalf("%s\nleft: %v", difference, left)
	}
}

func TestARestoreCutAtAnyStepCanBeFinished(t *testing.T) {
	const setUp = `mkdir -p d/e empty node_modules/x; echo 1 > a; echo 2 > b; seq 100 > big; seq 200 > d/e/big; echo 3 > d/c; ln -s a link; chmod 500 d/e`
	const change = `mv a t; mv b a; mv t b; chmod 700 d/e; mv d moved; echo file > d; rm big link; mkdir big; rmdir empty; mv node_modules moved; echo 4 >> moved/c; chmod 500 moved`
	for cut, total := 0, 1; cut <= total; cut++ {
		s := newScene(t, setUp, change, testenv.Folder(t))
		var saved bytes.Buffer
		plan, again := s.vault.Plan(s.goals, false, tight.File), Plan{}
		testenv.Must(t, gob.NewEncoder(&saved).Encode(plan))
		steps := s.vault.restorer(plan).steps()
		for _, step := range steps[:cut] {
			step()
		}
		total = len(steps)
		testenv.Must(t, gob.NewDecoder(&saved).Decode(&again))
		t.Log("cut after ", cut)
		s.wantBefore(t, s.vault.Restore(again))
		removeAll(s.folders[0])
	}
}

func TestFilesOnAnotherDiskThanTheVault(t *testing.T) {
	onOtherDisk := func() string {
		folder, err := os.MkdirTemp("/dev/shm", "osagent-test-")
		testenv.Must(t, err)
		t.Cleanup(func() { removeAll(folder) })
		return folder
	}
	s := newScene(t, `seq 100 > renamed; seq 200 > carried; echo 1 > small; seq 300 > "$1/brought"`,
		`mv renamed new; mv carried "$1"; rm small; mv "$1/brought" .`, onOtherDisk(), testenv.Folder(t))
	s.wantBefore(t, s.vault.Restore(s.vault.Plan(s.goals, false, tight.File)))

	s = newScene(t, `seq 100 > lost`, `rm lost; seq 200 > made`, onOtherDisk())
	left := s.vault.Restore(s.vault.Plan(s.goals, false, tight.File))
	lost, made := filepath.Join(s.folders[0], "lost"), filepath.Join(s.folders[0], "made")
	if left[lost].Forcible || !strings.Contains(left[lost].Reason, "too large") || !left[made].Forcible || !testenv.Exists(made) {
		t.Errorf("left = %+v", left)
	}
}

func TestADamagedCopyNeverReplacesAFile(t *testing.T) {
	s := newScene(t, "echo old > a", "echo new > a", testenv.Folder(t))
	goal := s.goals[len(s.goals)-1]
	testenv.Write(t, s.vault.copyPath(goal.After.Key()), "bad\n")
	left := s.vault.Restore(s.vault.Plan(s.goals, false, tight.File))
	if entries, _ := os.ReadDir(s.folders[0]); !strings.Contains(left[goal.Path].Reason, "damaged") || testenv.Read(t, goal.Path) != "new\n" || len(entries) != 1 {
		t.Errorf("left = %+v, entries = %v", left, entries)
	}
}

func TestCopyingIsDeduplicatedAndKeepsToItsBudget(t *testing.T) {
	folder, vault := testenv.Folder(t), NewVault(testenv.Folder(t))
	for i, size := range []int{10, 10, 20, 2 << 20, 3 << 20} {
		testenv.Write(t, filepath.Join(folder, fmt.Sprint(i)), strings.Repeat("x", size))
	}
	testenv.Write(t, filepath.Join(folder, "secrets", "key"), "hidden")
	for _, c := range []struct {
		budget       Budget
		files, grown int
	}{{Budget{File: 1 << 30, Tree: 1 << 30, Room: 25}, 2, 10}, {Budget{File: 1 << 30, Tree: 4 << 20, Room: 1 << 30}, 4, 20 + 2<<20}} {
		tree, err := Scan(t.Context(), Scope{Path: folder, Skip: []string{filepath.Join(folder, "secrets")}}, nil, nil)
		testenv.Must(t, err)
		vault.clones.Store(tree.Root.ID.Device, false)
		if files, grown := vault.Copy(t.Context(), tree, c.budget); files != c.files || grown != int64(c.grown) {
			t.Errorf("%+v: %d files, %d bytes", c.budget, files, grown)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for want, cases := range map[Gap][]Gap{
		Placeholder: {cloudGap(".a.jpg.icloud", 0, 0), cloudGap("a", macDataless, 0), cloudGap("a", 0, 0x20|windowsRecallOnDataAccess), cloudGap("a", 0, windowsOffline)},
		NoGap:       {cloudGap("a.icloud", 0, 0), cloudGap("a", 0x20, 0), cloudGap("pinned on OneDrive", 0, 0x80420)},
	} {
		for i, got := range cases {
			if got != want {
				t.Errorf("case %d of %q: %q", i, want, got)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	link := &Node{Name: "l\xff", State: State{Kind: Link, Target: "x", Modified: -5}}
	f.Add(Encode(&Node{Name: "d", State: State{Kind: Folder, Mode: 0o755}, Children: []*Node{{Name: "a", State: State{Kind: File, Hash: Hash{1}, Size: 3}}, link}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := Decode(data); err == nil {
			if again, err := Decode(Encode(root)); err != nil || !reflect.DeepEqual(root, again) {
				t.Errorf("%+v came back as %+v, %v", root, again, err)
			}
		}
	})
}

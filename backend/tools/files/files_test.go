package files_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/files"
	"osagent/internal/testenv"
)

const budget = 2000

func newWorld(t testing.TB) *tooltest.World {
	w := tooltest.New(t)
	options := files.Options{MaxOutput: budget}
	w.Tools = append(files.New(w.FS(), options), files.Findable(w.FS(), options)...)
	return w
}

// approving stands for a user who allows, for one call, what it declares.
func approving(w *tooltest.World) func(context.Context, agent.Effects) context.Context {
	return func(ctx context.Context, effects agent.Effects) context.Context {
		w.Approved = effects.Writes
		return ctx
	}
}

func wantWrites(w *tooltest.World, effects agent.Effects, names ...string) {
	w.Helper()
	for i := range names {
		names[i] = w.Path(names[i])
	}
	if effects.Risk != agent.Mutating || !slices.Equal(slices.Sorted(slices.Values(effects.Writes)), slices.Sorted(slices.Values(names))) {
		w.Errorf("declared %s of %q, want %q", effects.Risk, effects.Writes, names)
	}
}

func TestPreviewsAndDryRunsNeedOnlyReadAccess(t *testing.T) {
	w := newWorld(t)
	for tool, arguments := range map[string]string{
		"write_file": `"content":"b\n"`, "edit_file": `"old_str":"a","new_str":"b"`, "multi_edit": `"edits":[{"old_str":"a","new_str":"b"}]`,
	} {
		w.Write("../outside", "a\n")
		w.Approved, arguments = nil, `{"path":"../outside",`+arguments
		effects := w.Declared(tool, arguments+"}")
		wantWrites(w, effects, "../outside")
		if preview := effects.Preview(); preview.Summary != "+1 −1" || !strings.Contains(preview.Diff, "-a\n+b\n") {
			t.Errorf("%s: %+v", tool, preview)
		}
		if call := w.Call(tool, arguments+`,"dry_run":true}`).Says(`-a\n+b`); call.Effects.Risk != agent.ReadOnly {
			t.Errorf("%s: %+v", tool, call.Effects)
		}
		if w.Call(tool, arguments+"}").Fails("outside the folders"); w.Read("../outside") != "a\n" {
			t.Errorf("%s wrote", tool)
		}
		if w.CallThrough(tool, arguments+"}", approving(w)).Says(); w.Read("../outside") != "b\n" {
			t.Errorf("%s did not write", tool)
		}
	}
	wantWrites(w, w.Declared("write_file", `{"path":"a/b/c","content":""}`), "a", "a/b", "a/b/c")
}

func TestLongReadsSteerToBulkTools(t *testing.T) {
	w := newWorld(t)
	w.Write("long", strings.Repeat("123456789\n", 500))
	w.Call("read_file", `{"path":"long"}`).Says("[Lines 1-200 of 500. ", "search_files", "offset=201.]")
	w.Call("read_file", `{"path":"long","offset":499,"limit":1}`).Says("123456789\n[Lines 499-499 of 500. Continue with offset=500.]")
	for i := range 300 {
		w.Write(fmt.Sprintf("many/%04d", i), "abc")
	}
	w.Call("read_file", `{"path":"many"}`).Says("0000\t3 B\n", "[Items 1-222 of 300. ", "find_files", "offset=223.]")
	w.Call("read_file", `{"path":"many","offset":223}`).Says("0222\t", "0299\t").Omits("0221", "offset")
	w.Touch("two\nlines", ".a.jpg.icloud")
	w.Link("link", "long")
	w.Call("read_file", `{"path":"."}`).Says(".a.jpg.icloud\tin the cloud\nlink\tlink\nlong\t4.9 KB\nmany/\n\"two\\nlines\"\t9 B")
}

func TestMultiEdit(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ before, edits, after, fails string }{
		{"a\nb\n", `{"old_str":"a","new_str":"x"},{"old_str":"x\nb","new_str":"y"}`, "y\n", ""},
		{"a\nb\n", `{"insert_line":2,"new_str":"z"},{"insert_line":0,"new_str":"t\n"},{"insert_line":0,"new_str":"u"}`, "t\nu\na\nb\nz\n", ""},
		{"a\nb\nc\n", `{"old_str":"a","new_str":"1\n2\n3"},{"insert_line":2,"new_str":"a"}`, "1\n2\n3\nb\na\nc\n", ""},
		{"a\na\na\n", `{"insert_line":2,"new_str":"a"},{"old_str":"a","new_str":"long","replace_all":true}`, "long\nlong\na\nlong\n", ""},
		{"a\nb\nc\n", `{"old_str":"a\nb","new_str":"x"},{"insert_line":1,"new_str":"i"}`, "x\ni\nc\n", ""},
		{"a\r\nb", `{"insert_line":2,"new_str":"c\nd\n"},{"insert_line":2,"new_str":"e"}`, "a\r\nb\r\nc\r\nd\r\ne", ""},
		{"a\rb\r", `{"insert_line":1,"new_str":"x"}`, "a\rx\rb\r", ""},
		{"", `{"insert_line":0,"new_str":"x"}`, "x\n", ""},
		{"\xef\xbb\xbfa\n", `{"insert_line":0,"new_str":"x"}`, "\xef\xbb\xbfx\na\n", ""},
		{"\xff\xfea\x00\n\x00", `{"insert_line":1,"new_str":"é"}`, "\xff\xfea\x00\n\x00\xe9\x00\n\x00", ""},
		{"cafe\u0301 1\n", `{"old_str":"café 1","new_str":"café 2"}`, "cafe\u0301 2\n", ""},
		{"1\u00a0kg, 2\u00a0kg", `{"old_str":"1 kg","new_str":"3 kg"}`, "3 kg, 2\u00a0kg", ""},
		{"a\n", `{"old_str":"a","new_str":"b","insert_line":0}`, "b\n", ""},
		{"a\n", `{"old_str":"a","new_str":"b"},{"old_str":"q","new_str":"r"}`, "a\n", "edit 2 of 2: old_str is not in"},
		{"a\n", `{"insert_line":2,"new_str":"b"}`, "a\n", "the file has 1 line"},
		{"a\n", `{"insert_line":-1,"new_str":"b"}`, "a\n", "the file has 1 line"},
		{"a\n", `{"new_str":"b"}`, "a\n", "give either"},
		{"a\n", `{"old_str":"a"}`, "a\n", "new_str"},
		{"caf\xe9\n", `{"insert_line":0,"new_str":"中"}`, "caf\xe9\n", "which has no"},
		{"a\n", ``, "a\n", "1 to 500"},
	} {
		w.Write("file", c.before)
		testenv.Must(t, os.Chmod(w.Path("file"), 0o751))
		if call := w.Call("multi_edit", `{"path":"file","edits":[`+c.edits+`]}`); c.fails != "" {
			call.Fails(c.fails)
		}
		if info, _ := os.Stat(w.Path("file")); w.Read("file") != c.after || info.Mode().Perm() != 0o751 {
			t.Errorf("%q with %s: %q, %v", c.before, c.edits, w.Read("file"), info.Mode())
		}
	}
}

func TestDiskUsage(t *testing.T) {
	w := newWorld(t)
	w.Write("big/node_modules/x", strings.Repeat("x", 3_000_000))
	w.Write("medium", strings.Repeat("x", 2_000_000))
	w.Write("../.ssh/key", strings.Repeat("x", 4_000_000))
	w.Touch("sparse", ".a.mov.icloud")
	w.Link("link", "big")
	testenv.Must(t, os.Truncate(w.Path("sparse"), 1<<30))
	testenv.Must(t, os.Link(w.Path("medium"), w.Path("same")))
	lines := w.Call("disk_usage", `{"path":"."}`).Says("4.8 MB in 6 files", "same: 0 B", "1 file in the cloud").Results()
	if lines[0] != "big/: 2.9 MB" || lines[1] != "medium: 1.9 MB" {
		t.Errorf("got %q", lines)
	}
	w.Call("disk_usage", `{"path":"~"}`).Says("~/work/: 4.8 MB").Omits(".ssh")
	w.Call("disk_usage", `{"path":"medium"}`).Lists("medium: 1.9 MB")
	w.Call("disk_usage", `{"path":"`+filepath.Join(w.Home, ".ssh")+`"}`).Fails("hidden")
}

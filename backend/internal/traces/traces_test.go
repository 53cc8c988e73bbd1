package traces

import (
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/internal/redact"
)

func TestTheHomeFolderIsTakenOnlyAsAWholeName(t *testing.T) {
	for _, c := range []struct{ home, text, want string }{
		{"/home/me", "/home/me/a:/home/me:/home/me.", "~/a:~:~."},
		{"/home/me", "/home/meadow /home/me.old /mnt/home/me", "/home/meadow /home/me.old /mnt/home/me"},
		{"/home/me", `{"text":"a\n/home/me/b"}`, `{"text":"a\n~/b"}`},
		{`C:\Users\me`, `C:\Users\me\a {"path":"C:\\Users\\me\\b"} C:/Users/me`, `~\a {"path":"~\\b"} ~`},
		{"/", "/etc", "/etc"},
	} {
		if got := (Writer{Home: c.home, Settings: config.Traces{RedactPaths: true}, Redactor: redact.Knowing()}).clean()(c.text); got != c.want {
			t.Errorf("%q became %q", c.text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"turn":1,"status":"finished","assistant_message":"a","tool_calls":[{"step":1},{"step":2}],"interjections":[{"after_step":1}]}` + "\r\n{\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		open := map[string]bool{}
		for _, next := range parse(data).messages() {
			if next.Role == "tool" != open[next.ToolCallID] || next.Role != "tool" && len(open) > 0 {
				t.Fatalf("%+v comes with %v open", next, open)
			}
			delete(open, next.ToolCallID)
			for _, call := range next.ToolCalls {
				open[call.ID] = true
			}
		}
	})
}

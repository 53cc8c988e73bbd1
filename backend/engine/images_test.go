package engine_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) picture(name string, side int) string {
	var data bytes.Buffer
	testenv.Must(f.t, png.Encode(&data, image.NewGray(image.Rect(0, 0, side, side))))
	testenv.Write(f.t, f.path(name), data.String())
	return f.path(name)
}

func (f *fixture) sendWith(attachments ...string) (imagesSent int) {
	f.t.Helper()
	_, err := f.Send(f.chat, protocol.Message{Text: "what is this?", Attachments: attachments})
	testenv.Must(f.t, err)
	if end := await[protocol.RunEnded](f); end.Status != protocol.Finished {
		f.t.Fatalf("end = %+v", end)
	}
	return strings.Count(f.model.LastRequest().Raw, "data:image/png;base64,")
}

func TestImagesReachTheModelAndOutliveTheirFiles(t *testing.T) {
	f := newFixture(t, "", modeltest.Call("read_file", `{"path":"b.dat"}`), modeltest.Say("Black"), modeltest.Say("Still black"))
	f.picture("b.dat", 9)
	testenv.Write(t, f.path("cut.png"), "\x89PNG\r\n")
	if sent := f.sendWith(f.picture("a.png", 8), f.path("cut.png")); sent != 2 || !strings.HasPrefix(all[protocol.Notice](f)[0].Text, "cut.png is a damaged") {
		t.Errorf("%d images, notices %v", sent, all[protocol.Notice](f))
	}
	before := f.model.LastRequest().Messages
	testenv.Must(t, os.Remove(f.path("a.png")))
	f.restart()
	if sent := f.sendWith(); sent != 2 || *f.model.LastRequest().Messages[1].Content != *before[1].Content {
		t.Errorf("%d images after a restart", sent)
	}
	if recorded, err := f.Activity().Request(3); strings.Count(recorded.Body, "characters of base64]") != 2 {
		t.Errorf("recorded as %s, %v", recorded.Body, err)
	}
	f.replays(1, 0)
}

func TestAModelWithoutVisionIsToldAndSoIsTheUser(t *testing.T) {
	f := newFixture(t, "", modeltest.Fail(500, `{"error":{"message":"image input is not supported"}}`), modeltest.Say("I cannot"), modeltest.Say("No"))
	if f.sendWith(f.picture("a.png", 8)) != 0 || !strings.Contains(f.model.LastRequest().Last(), "You cannot see images") {
		t.Errorf("sent %s", f.model.LastRequest().Raw)
	}
	if sent, notices := f.sendWith(), all[protocol.Notice](f); sent != 0 || len(notices) != 1 || !strings.Contains(notices[0].Text, "cannot see images") {
		t.Errorf("%d images, notices %v", sent, notices)
	}
}

func TestImagesGiveWayInASmallWindow(t *testing.T) {
	f := newFixture(t, `"agent": {"contextWindowSize": 4096}`, modeltest.Say("One"))
	if sent := f.sendWith(f.picture("a.png", 1000), f.picture("b.png", 1001), f.picture("c.png", 1002)); sent != 1 || len(all[protocol.Notice](f)) != 1 {
		t.Errorf("%d images, notices %v", sent, all[protocol.Notice](f))
	}
}

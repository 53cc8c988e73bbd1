//go:build unix

package files_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func be16(n int) string { return string(binary.BigEndian.AppendUint16(nil, uint16(n))) }
func be32(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }
func le32(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

type exifTag struct {
	id    int
	value string
}

// tiff holds text tags in its EXIF folder.
func tiff(tags ...exifTag) string {
	data := "MM\x00*" + be32(8) + be16(1) + be16(0x8769) + be16(4) + be32(1) + be32(26) + be32(0) + be16(len(tags))
	values, start := "", len(data)+12*len(tags)+4
	for _, tag := range tags {
		data += be16(tag.id) + be16(2) + be32(len(tag.value)+1) + be32(start+len(values))
		values += tag.value + "\x00"
	}
	return data + be32(0) + values
}

func jpeg(exif string) string {
	return "\xff\xd8\xff\xe1" + be16(len(exif)+8) + "Exif\x00\x00" + exif + "\xff\xd9"
}

func png(exif string) string {
	chunk := func(body string) string {
		return be32(len(body)-4) + body + be32(int(crc32.ChecksumIEEE([]byte(body))))
	}
	return "\x89PNG\r\n\x1a\n" + chunk("IHDR"+be32(1)+be32(1)+"\x08\x00\x00\x00\x00") + chunk("eXIf"+exif) + chunk("IEND")
}

func webp(exif string) string {
	body := "WEBPVP8X" + le32(10) + "\x08" + strings.Repeat("\x00", 9) + "EXIF" + le32(len(exif)) + exif + "\x00"[:len(exif)%2]
	return "RIFF" + le32(len(body)) + body
}

func heic(exif string) string {
	box := func(body string) string { return be32(len(body)+4) + body }
	head := func(offset int) string {
		items := box("iinf" + be32(0) + be16(1) + box("infe\x02\x00\x00\x00"+be16(1)+be16(0)+"Exif\x00"))
		places := box("iloc" + be32(0) + "\x44\x00" + be16(1) + be16(1) + be16(0) + be16(1) + be32(offset) + be32(len(exif)+10))
		return box("ftypheic"+be32(0)+"mif1heic") + box("meta"+be32(0)+items+places)
	}
	return head(len(head(0))+8) + box("mdat"+be32(6)+"Exif\x00\x00"+exif)
}

func TestTheDateTakenComesOnlyFromTheCamera(t *testing.T) {
	w := newWorld(t)
	taken := exifTag{0x9003, "2019:07:04 18:30:05"}
	zoned := tiff(taken, exifTag{0x9011, "+02:00"})
	for content, want := range map[string]string{
		jpeg(zoned):       "JPEG image, 97 B, taken 2019-07-04 18:30:05+02:00, modified",
		png(zoned):        "taken 2019-07-04 18:30:05+02:00,",
		webp(zoned):       "taken 2019-07-04 18:30:05+02:00,",
		heic(zoned):       "taken 2019-07-04 18:30:05+02:00,",
		zoned:             "taken 2019-07-04 18:30:05+02:00,",
		jpeg(tiff(taken)): "taken 2019-07-04 18:30:05,",
		jpeg(tiff(exifTag{0x9003, "0000:00:00 00:00:00"})):                     "date taken unknown",
		jpeg(tiff(exifTag{0x0132, taken.value}, exifTag{0x9004, taken.value})): "date taken unknown",
		jpeg(zoned)[:30]: "date taken unknown",
	} {
		w.Write("photo.dat", content)
		w.Call("file_info", `{"paths":["photo.dat"]}`).Says(strings.Replace(want, "97 B", fmt.Sprint(len(content), " B"), 1))
	}
}

func TestFileInfo(t *testing.T) {
	w := newWorld(t)
	w.Touch("a.txt", "sub/b.TXT", "../.ssh/key")
	w.Write("c.docx", "PK\x03\x04"+string(bytes.Repeat([]byte{0}, 40)))
	w.Write(".d.jpg.icloud", jpeg(tiff(exifTag{0x9003, "2019:07:04 18:30:05"})))
	w.Link("link", "../.ssh/key")
	testenv.Must(t, syscall.Mkfifo(w.Path("pipe"), 0o600))
	testenv.Must(t, os.Chtimes(w.Path("a.txt"), time.Time{}, time.Date(2020, 1, 2, 3, 4, 0, 0, time.Local)))
	w.Call("file_info", `{"paths":["**/*.txt","sub","c.docx",".d.jpg.icloud","link","pipe","absent","*.zip","~/.ssh/key"]}`).Says(
		"a.txt: text, 5 B, modified 2020-01-02 03:04", "sub/b.TXT: text", "sub: folder", "c.docx: DOCX file", "icloud: in the cloud and not opened",
		"link: link to a place that you cannot read", "pipe: special file", "absent: no such file", "Nothing matches *.zip", "is hidden").Omits("taken")
	w.Call("file_info", `{"paths":["absent"]}`).Fails("no such file")
}

func TestFileInfoPagesWithoutGaps(t *testing.T) {
	w := newWorld(t)
	for i := range 100 {
		w.Touch(fmt.Sprintf("%03d", i))
	}
	for offset := 0; offset < 100; {
		call := w.Call("file_info", fmt.Sprintf(`{"paths":["*"],"offset":%d}`, offset))
		if lines := call.Results(); len(call.Content) > budget || !strings.HasPrefix(lines[0], fmt.Sprintf("%03d:", offset)) {
			t.Fatalf("from %d: %s", offset, call.Content)
		} else if offset += len(lines); offset < 100 {
			call.Says(fmt.Sprintf("offset=%d.", offset))
		}
	}
}

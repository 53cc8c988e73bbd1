package folderwatch

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"gorm.io/gorm"
)

// pageCount is how many rows a folder's files are spread over. A row for each file would keep
// other writers waiting for seconds, and one for all would be megabytes to write for each new file.
const pageCount = 256

func pageOf(name string) int { return int(crc32.ChecksumIEEE([]byte(name)) % pageCount) }

// appendFile writes a file as the schema describes for watched_files.
func appendFile(page []byte, name string, file seenFile) []byte {
	for _, number := range []int64{file.size, file.modified, file.born, file.inode} {
		page = append(strconv.AppendInt(page, number, 16), ' ')
	}
	return append(append(append(strconv.AppendBool(page, file.doubtful), ' '), name...), 0)
}

func parseFile(record string) (name string, file seenFile, err error) {
	for _, number := range []*int64{&file.size, &file.modified, &file.born, &file.inode} {
		var digits string
		digits, record, _ = strings.Cut(record, " ")
		if *number, err = strconv.ParseInt(digits, 16, 64); err != nil {
			return "", file, fmt.Errorf("its list of files is damaged; remove it and add it again: %w", err)
		}
	}
	doubtful, name, _ := strings.Cut(record, " ")
	file.doubtful = doubtful == "true"
	return name, file, nil
}

func (l *ledger) loadFiles(tx *gorm.DB) error {
	var pages []struct{ Files []byte }
	if err := tx.Raw("SELECT files FROM watched_files WHERE automation_id = ?", l.AutomationID).Scan(&pages).Error; err != nil {
		return err
	}
	for _, page := range pages {
		for record := range strings.FieldsFuncSeq(string(page.Files), func(r rune) bool { return r == 0 }) {
			name, file, err := parseFile(record)
			if err != nil {
				return err
			}
			l.files[name] = file
		}
	}
	return nil
}

// saveFiles writes the pages that have edits.
func (l *ledger) saveFiles(tx *gorm.DB) (err error) {
	pages := map[int][]byte{}
	for name := range l.edited {
		pages[pageOf(name)] = []byte{}
	}
	clear(l.edited)
	for name, file := range l.files {
		if number := pageOf(name); pages[number] != nil {
			pages[number] = appendFile(pages[number], name, file)
		}
	}
	for number, page := range pages {
		err = errors.Join(err, tx.Exec("INSERT OR REPLACE INTO watched_files VALUES (?, ?, ?)", l.AutomationID, number, page).Error)
	}
	return err
}

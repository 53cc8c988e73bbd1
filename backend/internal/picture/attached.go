package picture

import (
	"fmt"
	"os"
	"path/filepath"

	"osagent/backend/model"
)

// mostAttached is how many images go with a message. More are a batch of files to work on.
const mostAttached = 4

// Attached prepares the images among a message's attachments, and words why any are not shown.
func Attached(open func(path string) (*os.File, error), paths []string) (images []model.Image, problems []string) {
	var files []*os.File
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := open(path)
		if err != nil {
			continue
		}
		if !Is(file) {
			file.Close()
			continue
		}
		defer file.Close()
		if files = append(files, file); len(files) > mostAttached {
			return nil, []string{fmt.Sprintf("With more than %d images attached, the model gets their names and opens those that it needs.", mostAttached)}
		}
	}
	for _, file := range files {
		if image, err := Prepare(file); err != nil {
			problems = append(problems, fmt.Sprintf("%s %v.", filepath.Base(file.Name()), err))
		} else {
			images = append(images, image)
		}
	}
	return images, problems
}

package picture

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
)

// Album is the folder where a chat keeps the images that its model was sent. The log only
// names them, and the originals may since have changed or gone.
type Album string

// Save stores images under names that their content gives.
func (a Album) Save(images []model.Image) (saved []protocol.Image, err error) {
	for _, image := range images {
		name := fmt.Sprintf("%.12x.%s", sha256.Sum256(image.Data), strings.TrimPrefix(image.MediaType, "image/"))
		if err = os.MkdirAll(string(a), 0o700); err == nil {
			err = atomicfile.Write(filepath.Join(string(a), name), image.Data, 0o600)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot keep an image with the chat: %w", err)
		}
		saved = append(saved, protocol.Image{Name: name, Width: image.Width, Height: image.Height})
	}
	return saved, nil
}

// Load leaves out an image whose file has been deleted.
func (a Album) Load(saved []protocol.Image) (images []model.Image) {
	for _, image := range saved {
		if data, err := os.ReadFile(filepath.Join(string(a), filepath.Base(image.Name))); err == nil {
			mediaType := "image/" + strings.TrimPrefix(filepath.Ext(image.Name), ".")
			images = append(images, model.Image{MediaType: mediaType, Data: data, Width: image.Width, Height: image.Height})
		}
	}
	return images
}

package agent

import (
	"context"
	"errors"
	"slices"

	"osagent/backend/model"
)

const (
	unseenImage  = "\n[You cannot see images, so do not guess what this one shows. Tell the user that it takes a vision model.]"
	clearedImage = "\n[An image was removed here to save space. Read its file again if you need it.]"
)

// imageTokens is about what the costliest of the usual models take.
func imageTokens(images []model.Image) (tokens int) {
	for _, image := range images {
		tokens += max(image.Width*image.Height/750, 256)
	}
	return tokens
}

func dropImages(message *model.Message, note string) {
	if len(message.Images) > 0 {
		message.Content, message.Images = message.Content+note, nil
	}
}

// hideImages puts a note in the place of each, for a model without vision.
func (t *turn) hideImages() {
	fresh := false
	for i := range t.history {
		fresh = len(t.history[i].Images) > 0 || fresh && t.history[i].Role != model.Assistant
		dropImages(&t.history[i], unseenImage)
	}
	if fresh {
		t.emit(ImagesUnseen{})
	}
}

// callModelWithinAbilities learns from a refusal that the model has no vision.
func (t *turn) callModelWithinAbilities(ctx context.Context) (model.Response, error) {
	if t.config.NoVision {
		t.hideImages()
	}
	response, err := t.callModelWithinWindow(ctx)
	if errors.Is(err, model.ErrNoVision) && slices.ContainsFunc(t.history, func(m model.Message) bool { return len(m.Images) > 0 }) {
		t.config.NoVision = true
		return t.callModelWithinAbilities(ctx)
	}
	return response, err
}

// restoreImages gives a message back as many of its images as fit in so many tokens.
func (t *turn) restoreImages(message *model.Message, images []model.Image, tokens int) {
	kept := len(images)
	for kept > 0 && imageTokens(images[:kept]) > tokens {
		kept--
	}
	if message.Images = images[:kept]; kept < len(images) {
		message.Content += clearedImage
		t.emit(ImagesUnseen{NoRoom: true})
	}
}

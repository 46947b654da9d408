package handoff

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/store"
)

// An image is stored once, and a mark in a message's text stands for it. So it waits in the
// queue, is taken back and outlasts a restart exactly as the words around it do.

const (
	// maxImage leaves room for an agent to send the image back within its limit for one message.
	maxImage = 5 << 20
	// maxImages is for one prompt, and keptImageBytes for all cards together.
	maxImages      = 10
	keptImageBytes = 256 << 20
)

var (
	imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
	imageMark  = lazyregexp.New(`\n?\[image:([a-z2-7]{16})\]`)
)

func (h *Handoff) attach(_ context.Context, project *workspace.Project, in api.AttachInput) (none api.Attached, _ error) {
	_, card, err := h.Boards.Card(project, in.Card)
	if err != nil {
		return none, err
	}
	if len(in.Data) > base64.StdEncoding.EncodedLen(maxImage) {
		return none, api.Errorf(api.CodeLimit, "An image may have %d MiB at most.", maxImage>>20)
	}
	data, err := base64.StdEncoding.DecodeString(in.Data)
	image := api.Image{Type: http.DetectContentType(data), Data: base64.StdEncoding.EncodeToString(data)}
	if err != nil || !slices.Contains(imageTypes, image.Type) {
		return none, api.Errorf(api.CodeInvalid, "Only a PNG, JPEG, GIF or WebP image can be attached.")
	}
	ref := api.ImageRef{Project: project.Root, Card: card.Key, ID: strings.ToLower(rand.Text()[:16])}
	err = h.DB.Write(func(tx *store.Tx) error { return tx.PutImage(ref, image, keptImageBytes) })
	return api.Attached{ID: ref.ID, Mark: "[image:" + ref.ID + "]"}, err
}

func (h *Handoff) image(_ context.Context, project *workspace.Project, in api.ImageRef) (api.Image, error) {
	in.Project = project.Root
	image, found, err := h.DB.Image(in)
	if err == nil && !found {
		err = api.Errorf(api.CodeNotFound, "This image is no longer kept.")
	}
	return image, err
}

// blocksOf turns a prompt into its text and the images that it marks. Of one that cannot be sent, the owner and the agent are both told.
func (c *conversation) blocksOf(prompt string) []acp.ContentBlock {
	var images []acp.ContentBlock
	text := imageMark.ReplaceAllStringFunc(prompt, func(mark string) string {
		image, err := c.image(c.life, c.project, api.ImageRef{Card: c.caller.Card, ID: imageMark.FindStringSubmatch(mark)[1]})
		switch {
		case !c.snapshot().TakesImages:
			err = fmt.Errorf("%s takes no images.", c.caller.Name)
		case len(images) == maxImages:
			err = fmt.Errorf("One turn takes %d at most.", maxImages)
		}
		if err != nil {
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: "An image was not sent. " + err.Error()})
			return "\n[an image that could not be sent]"
		}
		images = append(images, acp.ImageBlock(image.Data, image.Type))
		return fmt.Sprintf("\n[attached image %d]", len(images))
	})
	return append([]acp.ContentBlock{acp.TextBlock(strings.TrimPrefix(text, "\n"))}, images...)
}

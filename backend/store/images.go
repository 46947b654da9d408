package store

import (
	"database/sql"

	"runboard/backend/api"
)

// PutImage adds an image, and drops the oldest of all cards beyond keptBytes.
func (tx *Tx) PutImage(ref api.ImageRef, image api.Image, keptBytes int) error {
	err := tx.run("INSERT INTO images (id, project, card, type, size, data) VALUES (?, ?, ?, ?, ?, ?)",
		ref.ID, ref.Project, ref.Card, image.Type, len(image.Data), image.Data)
	if err != nil {
		return err
	}
	return tx.run(`DELETE FROM images WHERE seq <= (
		SELECT max(seq) FROM (SELECT seq, sum(size) OVER (ORDER BY seq DESC) AS bytes FROM images) WHERE bytes > ?)`, keptBytes)
}

// Image finds one of a card's images.
func (s *Store) Image(ref api.ImageRef) (image api.Image, found bool, err error) {
	return selectOne(s, func(rows *sql.Rows) (image api.Image, err error) {
		err = rows.Scan(&image.Type, &image.Data)
		return image, err
	}, "SELECT type, data FROM images WHERE id = ? AND project = ? AND card = ?", ref.ID, ref.Project, ref.Card)
}

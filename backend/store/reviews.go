package store

// CardReview gives the record of a card's review, in the JSON that PutCardReview was given.
func (s *Store) CardReview(project, card string) (review string, found bool, err error) {
	return selectOne(s, scanValue[string], "SELECT review FROM card_reviews WHERE project = ? AND card = ?", project, card)
}

// CardReviews gives those of all of a project's cards.
func (s *Store) CardReviews(project string) ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT review FROM card_reviews WHERE project = ?", project)
}

// PutCardReview replaces a card's record.
func (tx *Tx) PutCardReview(project, card string, review any) error {
	return tx.run("INSERT OR REPLACE INTO card_reviews (project, card, review) VALUES (?, ?, ?)", project, card, jsonText(review))
}

package source

// MessagesSince returns the messages of the commits that HEAD has and a base lacks, as far as the clone has them.
func (g *Git) MessagesSince(base string) []string {
	head, headErr := g.commit("HEAD")
	older, baseErr := g.commit(base)
	if headErr != nil || baseErr != nil {
		return nil
	}
	var messages []string
	for _, commit := range g.repo.Since(older.ID, head.ID) {
		messages = append(messages, commit.Message)
	}
	return messages
}

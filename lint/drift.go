package lint
type prediction struct{}
func (r *Repository) predict() []prediction {return nil}

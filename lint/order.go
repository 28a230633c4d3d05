package lint

// ordering holds the plan of a repository's syncs, once it is asked for.
type ordering struct{}

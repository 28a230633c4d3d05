package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint"
)

// errMoved says that a mended configuration has another root than was guessed.
var errMoved = errors.New("the repository has moved")

// checker keeps a session in step with the editor and the disk. Its paths lead from the root, with forward slashes. It
// belongs to its repository's goroutine.
type checker struct {
	home
	options Options
	// session is nil until the configuration has been read once.
	session *lint.Session
	config  *lint.Config
	// rules is nil while they must be loaded again.
	rules []*lint.Rule

	// documents holds the open ones, and buffers the latest of them for each file.
	documents []*document
	buffers   map[string]*buffer
	files     *files
	// given holds the unsaved texts that the session has.
	given map[string]string
	// hasNews is set from a change until a check has taken it in to the end.
	hasNews bool

	// settled is the outcome without what is half-typed. It holds while isCurrent is set and settledOn is given.
	settled   outcome
	settledOn map[string]string
	isCurrent bool
	// halfTyped holds the outcome that each such buffer has for itself.
	halfTyped map[string]outcome
}

// outcome is that of one run. If only some rules failed, it has both fields.
type outcome struct {
	result *lint.Result
	err    error
}

func (o outcome) findings() []lint.Finding {
	if o.result == nil {
		return nil
	}
	return o.result.Findings
}

func newChecker(at home, options Options) *checker {
	return &checker{home: at, options: options, files: newFiles(at), hasNews: true}
}

func (c *checker) close() {
	if c.session != nil {
		c.session.Close()
	}
}

// check takes in the news, and lints if they change anything. After an error, the next check makes up for it.
func (c *checker) check(ctx context.Context, taken news) error {
	c.takeIn(taken)
	if !c.hasNews {
		return nil
	}
	if c.session == nil {
		failure := c.start()
		if errors.Is(failure, errMoved) {
			return failure
		}
		if c.session == nil {
			c.settle(outcome{err: failure}, nil)
			c.isCurrent = false
			return nil
		}
	}
	return c.lint(ctx)
}

// lint runs until it finds no further half-typed buffer, as one may hide another.
func (c *checker) lint(ctx context.Context) error {
	halfTyped := map[string]outcome{}
	for {
		c.give(halfTyped)
		now := c.settled
		if !c.isCurrent || !maps.Equal(c.given, c.settledOn) {
			now = c.run(ctx)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		known := len(halfTyped)
		for name, b := range c.buffers {
			if _, isKnown := halfTyped[name]; !isKnown && c.isHalfTyped(name, b, now) {
				halfTyped[name] = now
			}
		}
		if len(halfTyped) == known {
			c.settle(now, halfTyped)
			return nil
		}
	}
}

func (c *checker) start() error {
	config, err := c.options.Load(c.dir)
	if err != nil {
		return err
	}
	if config.Root() != c.root {
		return errMoved
	}
	c.config = config
	c.session, err = lint.NewSession(config)
	return err
}

func (c *checker) takeIn(taken news) {
	if len(taken.onDisk) > 0 {
		c.isCurrent = false
		c.files = newFiles(c.home)
	}
	for changed := range taken.onDisk {
		if name, isInside := pathIn(c.root, changed); isInside && c.session != nil {
			c.session.Changed(name)
			c.touch(name)
		}
	}
	disk := lint.FilesIn(c.root)
	before := c.documents
	c.documents = nil
	latest := map[string]*document{}
	for _, d := range taken.documents {
		if name, isInside := pathIn(c.root, d.path); isInside {
			c.documents = append(c.documents, d)
			latest[name] = d
		}
	}
	c.hasNews = c.hasNews || len(taken.onDisk) > 0 || !slices.Equal(before, c.documents)
	buffers := map[string]*buffer{}
	for name, d := range latest {
		b := c.buffers[name]
		if b == nil {
			b = &buffer{}
		}
		wasEdited := b.document != d
		b.document = d
		if wasEdited || covers(taken.onDisk, d.path) {
			b.compare(disk, name, wasEdited)
		}
		buffers[name] = b
	}
	c.buffers = buffers
}

// covers reports whether an absolute path is among some, or in a folder that is.
func covers(paths map[string]bool, path string) bool {
	for !paths[path] {
		if path == filepath.Dir(path) {
			return false
		}
		path = filepath.Dir(path)
	}
	return true
}

// give hands the session each buffer's latest content or, if that is half-typed, its last sound one.
func (c *checker) give(halfTyped map[string]outcome) {
	wanted := map[string]string{}
	for name, b := range c.buffers {
		content := b.latest
		if _, isHalfTyped := halfTyped[name]; isHalfTyped {
			content = b.sound
		}
		if content.isUnsaved {
			wanted[name] = content.text
		}
	}
	for name := range c.given {
		if _, isWanted := wanted[name]; !isWanted {
			c.session.Revert(name)
			c.touch(name)
		}
	}
	for name, text := range wanted {
		if old, wasGiven := c.given[name]; !wasGiven || old != text {
			c.session.Edit(name, []byte(text))
			c.touch(name)
		}
	}
	c.given = wanted
}

func (c *checker) run(ctx context.Context) outcome {
	if err := c.loadRules(); err != nil {
		return outcome{err: err}
	}
	result, err := c.session.Run(ctx, c.rules)
	return outcome{result, err}
}

func (c *checker) settle(now outcome, halfTyped map[string]outcome) {
	c.settled = now
	c.settledOn = c.given
	c.isCurrent = true
	c.hasNews = false
	c.halfTyped = halfTyped
	for name, b := range c.buffers {
		if _, isHalfTyped := halfTyped[name]; !isHalfTyped {
			b.sound = b.latest
		}
	}
}

// ready prepares for a job on the session, or says why there can be none.
func (c *checker) ready() error {
	if c.settled.result == nil {
		return cmp.Or(c.settled.err, errors.New("the repository has not been checked"))
	}
	return c.loadRules()
}

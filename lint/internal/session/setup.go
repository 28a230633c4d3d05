package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/source"
)

// Setup is a repository on disk, and its configuration.
type Setup struct {
	Root string
	// File is where Settings came from, or "".
	File     string
	Settings *config.Config
	// isNamed is set if the user gave File, which may then lie anywhere.
	isNamed bool
}

// Find finds the repository that holds path, and reads its configuration: from file if that is not empty, else from
// the nearest .synclint.yaml or .synclint.yml.
func Find(path, file string) (Setup, error) {
	dir, err := folderOf(cmp.Or(path, "."))
	if err != nil {
		return Setup{}, err
	}
	top := ""
	if git := source.FindGit(dir); git != nil {
		top = git.Root
	}
	s := Setup{Root: cmp.Or(top, dir), File: file, Settings: config.Default(), isNamed: file != ""}
	files := source.Spec{Root: s.Root}
	read := source.ReadStream
	if !s.isNamed {
		read = files.ReadFile
		s.File, err = nearestConfig(files, dir, top)
	}
	if s.File == "" {
		return s, err
	}
	if !s.isNamed && leaves(cmp.Or(top, filepath.Dir(s.File)), s.File) {
		return s, fmt.Errorf("%s: %w", s.shownFile(), source.ErrOutside)
	}
	if err := s.parse(read(s.File)); err != nil {
		return s, err
	}
	home, err := folderOf(s.File)
	if err != nil { // It was read from git's objects.
		home = filepath.Dir(s.File)
	}
	if _, isAbove := source.PathIn(home, dir); isAbove && (s.Settings.Root || top == "") {
		s.Root = home
	}
	return s, s.checkPaths()
}

// nearestConfig looks in dir and above it, as far as top. It returns "" if there is none.
func nearestConfig(files source.Spec, dir, top string) (string, error) {
	for ; ; dir = filepath.Dir(dir) {
		name, err := configIn(files, dir)
		if name != "" || err != nil || dir == top || dir == filepath.Dir(dir) {
			return name, err
		}
	}
}

// configIn returns a folder's configuration file, or "".
func configIn(files source.Spec, dir string) (string, error) {
	found := ""
	for _, base := range config.FileNames {
		name := filepath.Join(dir, base)
		if !files.HasFile(name) {
			continue
		}
		if found != "" {
			shown := Setup{File: found}.shownFile()
			return "", fmt.Errorf("%s and %s are both there; keep one of them", shown, base)
		}
		found = name
	}
	return found, nil
}

// isReconfiguredBy reports whether changes reach the configuration, or a name that it could have.
func (s Setup) isReconfiguredBy(changes source.Changes) bool {
	name, isInside := s.configPath()
	if s.isNamed || !isInside {
		return isInside && changes.Cover(name)
	}
	return slices.ContainsFunc(config.FileNames, func(base string) bool {
		return changes.Cover(path.Join(path.Dir(name), base))
	})
}

// reread returns the setup after its configuration has been changed, made or deleted. The root stays.
func (s Setup) reread(overlay source.Overlay) (Setup, error) {
	files := source.Spec{Root: s.Root, Overlay: overlay}
	s.File = cmp.Or(s.File, filepath.Join(s.Root, config.FileName))
	if !s.isNamed {
		found, err := configIn(files, filepath.Dir(s.File))
		if err != nil {
			return s, err
		}
		s.File = cmp.Or(found, s.File)
	}
	if !s.isNamed && leaves(s.Root, s.File) {
		return s, fmt.Errorf("%s: %w", s.shownFile(), source.ErrOutside)
	}
	data, err := files.ReadFile(s.File)
	if errors.Is(err, fs.ErrNotExist) && !s.isNamed {
		return Setup{Root: s.Root, Settings: config.Default()}, nil
	}
	if err := s.parse(data, err); err != nil {
		return s, err
	}
	return s, s.checkPaths()
}

func (s *Setup) parse(data []byte, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", s.shownFile(), err)
	}
	s.Settings, err = config.Read(s.shownFile(), data)
	return err
}

// shownFile returns the configuration's name as the user would type it.
func (s Setup) shownFile() string {
	cwd, cwdErr := folderOf(".")
	relative, err := filepath.Rel(cwd, s.File)
	if s.isNamed || cwdErr != nil || err != nil {
		return s.File
	}
	return relative
}

// configPath returns where the configuration is or would be, from the root. It is a bare name for one elsewhere.
func (s Setup) configPath() (_ string, isInside bool) {
	if s.File == "" {
		return config.FileName, true
	}
	absolute, _ := filepath.Abs(s.File) // If that fails, it is not inside.
	if within, isInside := source.PathIn(s.Root, absolute); isInside {
		return within, true
	}
	return filepath.Base(s.File), false
}

func (s Setup) checkPaths() error {
	if err := s.checkInside(s.Settings.Baseline); err != nil {
		return fmt.Errorf("%s: baseline: %w", s.File, err)
	}
	for _, name := range s.Settings.Policies {
		if err := s.checkInside(name); err != nil {
			return fmt.Errorf("%s: policies: %w", s.File, err)
		}
	}
	for _, name := range s.Settings.Data {
		if err := s.checkInside(name); err != nil {
			return fmt.Errorf("%s: data: %w", s.File, err)
		}
	}
	return nil
}

// checkInside refuses a path of the configuration that leaves the repository.
func (s Setup) checkInside(name string) error {
	_, isInside := source.PathIn(s.Root, s.onDisk(name))
	if filepath.IsAbs(name) || !isInside || leaves(s.Root, s.onDisk(name)) {
		return fmt.Errorf("%s: %w", name, source.ErrOutside)
	}
	return nil
}

func (s Setup) onDisk(name string) string { return filepath.Join(s.Root, filepath.FromSlash(name)) }

// BaselineFile returns the baseline that the configuration names, or "".
func (s Setup) BaselineFile() string {
	if s.Settings.Baseline == "" {
		return ""
	}
	return s.onDisk(s.Settings.Baseline)
}

// leaves reports whether a name exists, and its links lead out of a folder.
func leaves(dir, name string) bool {
	resolved, err := filepath.EvalSymlinks(name)
	_, isInside := source.PathIn(dir, resolved)
	return err == nil && !isInside
}

// folderOf returns the real name of a folder, or of the one that holds a file.
func folderOf(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, source.WithoutPath(err))
	}
	if info, err := os.Stat(absolute); err == nil && !info.IsDir() {
		return filepath.Dir(absolute), nil
	}
	return absolute, nil
}

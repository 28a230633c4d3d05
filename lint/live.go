package lint

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/synclint/synclint/lint/internal/export"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/live"
	"github.com/synclint/synclint/lint/internal/source"
)

// Export is the objects of a cluster, as kubectl get has written them.
type Export struct{ files []export.File }

// ReadExport reads files of YAML or JSON, the ones in and below folders, and stdin for the name "-".
func ReadExport(stdin io.Reader, names ...string) (*Export, error) {
	files, err := export.Read(stdin, names)
	if err != nil {
		return nil, err
	}
	return &Export{files}, nil
}

// Len returns the number of objects.
func (e *Export) Len() (count int) {
	for _, file := range e.files {
		count += len(file.Objects)
	}
	return count
}

// Open is the function Open, on the repository without the export's files. An exported Application that was saved in
// the working tree would otherwise be taken for a root.
func (e *Export) Open(ctx context.Context, config *Config) (*Repository, error) {
	// unhidden has the names of the files that stay, by their paths in the repository.
	unhidden := map[string]string{}
	repository, err := once(config, func(s *Session) (*Repository, error) {
		for _, file := range e.files {
			path, isInside := pathInRepository(config.Root(), file.Path)
			if isInside && file.IsFromServer() {
				s.Hide(path)
			} else if isInside {
				unhidden[path] = file.Name
			}
		}
		return s.Open(ctx)
	})
	if err != nil {
		return nil, err
	}
	for _, app := range repository.snapshot.Fleet.Apps {
		for _, object := range app.Objects {
			if name := unhidden[object.Origin.Path]; name != "" {
				return nil, fmt.Errorf("%s is a manifest of %s, and no export; kubectl get -o yaml writes one", name, app.Name())
			}
		}
	}
	return repository, nil
}

func pathInRepository(root, name string) (path string, isInside bool) {
	absolute, err := filepath.Abs(name)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil || name == "" {
		return "", false
	}
	return source.PathIn(root, absolute)
}

// LiveDiff is what an Export shows. None of its slices is nil, and no secret value is in it.
type LiveDiff struct {
	// Differences is in the order of the Applications, and then of the export.
	Differences []LiveDifference `json:"differences"`
	// Compared counts the exported objects that were compared, and Known the exported Applications that the repository has.
	Compared int             `json:"compared"`
	Known    int             `json:"exportedApplications"`
	Skipped  []SkippedObject `json:"skipped"`
	Missing  []Unexported    `json:"missing"`
	Notes    []string        `json:"notes"`
	// Applications holds those that the export has something of.
	Applications []*Application `json:"-"`
}

// LiveDifference is the fields of one object that differ for one reason.
type LiveDifference struct {
	Application string   `json:"application"`
	Resource    Resource `json:"resource"`
	// File is the export's file that has the object, and Mode how its Application compares it.
	File string `json:"file,omitempty"`
	Mode string `json:"mode,omitempty"`
	// Fields is empty if the object is only on the cluster, or only in Git. Values has an entry for each field.
	Fields []string     `json:"fields"`
	Values []LiveValues `json:"values"`
	// Managers holds the field managers that own the fields, and Time is when the last of them wrote to the object.
	Managers []string `json:"managers"`
	Time     string   `json:"time,omitempty"`
	// Cause is "unexplained" if nothing known accounts for it. Source is the id of the catalogue's entry that does.
	Cause  string   `json:"cause"`
	Detail string   `json:"detail,omitempty"`
	Source string   `json:"source,omitempty"`
	Doubts []string `json:"doubts"`
	// Remedy is a sentence. Any further lines are YAML for the Application's spec.
	Remedy string `json:"remedy"`
	// CatalogueEntry is YAML for the configuration, with which a run would predict the difference.
	CatalogueEntry string `json:"catalogueEntry,omitempty"`
	// Location is the line to edit for the first field. It is nil for an object that has left Git.
	Location *Location `json:"location,omitempty"`
}

// LiveValues is a field's two values for a reader: on one line, cut short, and "" where there is none.
type LiveValues struct {
	Live    string `json:"live"`
	Desired string `json:"desired"`
}

// SkippedObject is an exported object that was not compared.
type SkippedObject struct {
	Resource Resource `json:"resource"`
	File     string   `json:"file"`
	// Kind is a key for programs, and Reason a phrase for people.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Failed is set if an Application renders it, so that it should have been compared.
	Failed bool `json:"failed"`
}

// Unexported is the objects of one Application that an Export lacks.
type Unexported struct {
	Application string     `json:"application"`
	Resources   []Resource `json:"resources"`
	// Asked is set if the Application itself was exported, and OutOfSync if it says that these objects are.
	Asked     bool `json:"asked"`
	OutOfSync bool `json:"outOfSync"`
	// Commands export them from the cluster of that name or URL.
	Cluster  string   `json:"cluster"`
	Commands []string `json:"commands"`
}

// Compare holds the export against some of a repository's Applications, as Argo CD would.
func (e *Export) Compare(repository *Repository, applications []*Application) (*LiveDiff, error) {
	snapshot := repository.snapshot
	apps := convert(applications, func(a *Application) *fleet.App { return a.app })
	found, err := live.Compare(snapshot.Context, snapshot.Fleet, snapshot.Sites(), apps, e.files)
	if err != nil {
		return nil, err
	}
	return &LiveDiff{
		Differences:  convert(found.Differences, repository.newLiveDifference),
		Compared:     found.Compared,
		Known:        found.Known,
		Skipped:      convert(found.Skipped, newSkippedObject),
		Missing:      convert(found.Missing, newUnexported),
		Notes:        convert(found.Notes, live.Note.String),
		Applications: repository.applicationsOf(found.Apps),
	}, nil
}

func (r *Repository) newLiveDifference(found live.Difference) LiveDifference {
	d := LiveDifference{
		Application:    found.App.Name(),
		Resource:       newResource(found.Key),
		File:           found.File,
		Mode:           string(found.Mode),
		Fields:         convert(found.Fields, func(f live.Field) string { return f.Pointer }),
		Values:         convert(found.Fields, func(f live.Field) LiveValues { return LiveValues{f.Live, f.Desired} }),
		Managers:       append([]string{}, found.Managers...),
		Time:           found.Time,
		Source:         found.Source(),
		Doubts:         convert(found.Doubts, live.Doubt.String),
		Remedy:         found.Remedy(),
		CatalogueEntry: found.CatalogueEntry(),
	}
	d.Cause, d.Detail = found.Why()
	if found.Object != nil {
		field := "/metadata/name"
		if len(found.Fields) > 0 {
			field = found.Fields[0].Declared
		}
		d.Location = new(r.object(found.Object).Location(field))
	}
	return d
}

func newSkippedObject(found live.Skipped) SkippedObject {
	return SkippedObject{
		Resource: newResource(found.Key),
		File:     found.File,
		Kind:     string(found.Reason),
		Reason:   found.Why(),
		Failed:   found.Reason.IsFailure(),
	}
}

func newUnexported(found live.Missing) Unexported {
	return Unexported{
		Application: found.App.Name(),
		Resources:   convert(found.Objects, func(wanted live.Wanted) Resource { return newResource(wanted.Key) }),
		Asked:       found.IsAsked,
		OutOfSync:   found.IsOutOfSync,
		Cluster:     found.Cluster(),
		Commands:    live.Commands(found.Objects),
	}
}

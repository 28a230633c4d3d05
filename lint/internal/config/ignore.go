package config

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Ignore suppresses findings.
type Ignore struct {
	Rule        string `json:"rule" doc:"Rule ID."`
	Path        string `json:"path" doc:"Glob of the finding's file, or a folder that holds it."`
	Application string `json:"application" doc:"Glob of Application names."`
	Resource    string `json:"resource" doc:"Glob of Kind/name or Kind/namespace/name."`
	Reason      string `json:"reason" doc:"Why."`
	Expires     string `json:"expires" doc:"The last day on which the entry holds, in UTC, such as 2027-03-31."`
}

// Validate refuses an entry that would suppress everything, or whose date cannot be read.
func (i Ignore) Validate() error {
	if i.Rule+i.Path+i.Application+i.Resource == "" {
		return errors.New("give at least one of rule, path, application and resource")
	}
	if _, err := time.Parse(time.DateOnly, i.Expires); err != nil && i.Expires != "" {
		return fmt.Errorf("expires must be a date such as 2027-03-31, not %q", i.Expires)
	}
	return nil
}

// HasExpired reports whether the entry's last day is over. That goes by UTC, so that a laptop and CI agree.
func (i Ignore) HasExpired(now time.Time) bool {
	return i.Expires != "" && i.Expires < now.UTC().Format(time.DateOnly)
}

// Enforces reports whether nothing may hide a rule's findings.
func (c Config) Enforces(id string) bool { return slices.Contains(c.Enforce, id) }

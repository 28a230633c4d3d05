package verdict

import (
	"cmp"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Account is drift in words, for a report.
type Account struct {
	// Source is the id of the catalogue's entry, and Remedy its advice. Either may be "".
	Source, Remedy string
	Why            string
}

// Account puts into words the drift of an object.
func (d Drift) Account(object *fleet.Object) Account {
	account := Account{Why: d.why(object)}
	if entry := d.Mutator; entry != nil {
		account = Account{Source: entry.ID, Remedy: entry.Remedy, Why: entry.Cause}
	}
	if presumed := object.Presumption; presumed != nil {
		account.Source = cmp.Or(account.Source, presumed.Hazard.ID)
		account.Remedy = presumed.Hazard.Remedy
		if d.Kind == admit.Unstable {
			account.Why = cmp.Or(presumed.Hazard.Cause, account.Why)
		}
	}
	return account
}

var whyByKind = map[admit.ChangeKind]string{
	admit.Dropped:   "the API server does not store it",
	admit.Pruned:    "the API server drops it",
	admit.Defaulted: "the API server adds defaults",
	admit.Respelt:   "the API server respells it",
	admit.Unstable:  "the chart makes it up anew",
}

func (d Drift) why(object *fleet.Object) string {
	switch {
	case d.ByArgoCD && d.Kind == admit.Defaulted:
		return "Argo CD adds it to the live Application at each of its syncs"
	case d.ByArgoCD && d.OnSync:
		return "Argo CD removes it from the live Application at each of that Application's syncs"
	case d.ByArgoCD:
		return "Argo CD removes it from the live Application"
	case d.Kind == admit.Unstable && len(object.Volatile) > 0:
		return "the chart uses " + phrase.Few(object.Volatile, 3)
	}
	return whyByKind[d.Kind]
}

package rules

import (
	"cmp"
	"fmt"

	"github.com/synclint/synclint/lint"
)

var unstableRender = &lint.Rule{
	ID:       "unstable-render",
	Summary:  "Output that differs between renders: random values, generated certificates, the time.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc: doc(`
## Symptom

The Application turns OutOfSync after every commit or hard refresh, and about once a day, on a Secret or a ´checksum/´
annotation. Each sync changes a password or restarts the pods.

## Cause

A template calls ´randAlphaNum´, ´uuidv4´, ´genCA´, ´htpasswd´, ´now´ or the like. Charts guard these with ´lookup´, to reuse
what is on the cluster, but Argo CD runs ´helm template´, where ´lookup´ finds nothing. Hooks are not compared, and so are not
reported.

## Bad

´´´yaml
data:
  password: {{ .Values.password | default (randAlphaNum 16) | b64enc }}   # No password is given.
´´´

## Good

´´´yaml
existingSecret: database   # In the values; an ExternalSecret or SealedSecret makes it.
´´´

## Fix

Give the chart a fixed value or an existing Secret. Failing that, ignore the fields and every checksum of them, with
´RespectIgnoreDifferences=true´ so that a sync leaves them alone.

## Versions

All.
`),
	Run: func(pass *lint.Pass) error {
		for _, d := range visibleDrift(pass, lint.UnstableValue) {
			report := driftReport(d, fmt.Sprintf("each render gives %s of %s a new value, as %s", few(keysOf(d.Fields)), d.Object, d.Why))
			report.Label, report.Cause = "differs at each render", cmp.Or(d.Source, "unstable")
			adviseIgnoring(&report, d, cmp.Or(d.Remedy, "give the chart a fixed value or an existing Secret"))
			pass.Report(report)
		}
		return nil
	},
}

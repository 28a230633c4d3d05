# METADATA
# title: A tracked Job that its TTL deletes.
# description: |
#   ## Symptom
#
#   The Application turns OutOfSync some time after a Job has finished, and shows the Job as Missing. With self-heal the
#   Job runs again and again.
#
#   ## Cause
#
#   Kubernetes deletes a finished Job after `ttlSecondsAfterFinished`. The Job is still in Git, so Argo CD misses it.
#   `ignoreDifferences` cannot help, because the whole object is gone.
#
#   Hooks are not compared, and neither are the Jobs of a CronJob, so a TTL is fine on those.
#
#   ## Bad
#
#   ```yaml
#   apiVersion: batch/v1
#   kind: Job
#   metadata:
#     name: migrate
#   spec:
#     ttlSecondsAfterFinished: 300
#   ```
#
#   ## Good
#
#   ```yaml
#   apiVersion: batch/v1
#   kind: Job
#   metadata:
#     name: migrate
#     annotations:
#       argocd.argoproj.io/hook: Sync
#   spec:
#     ttlSecondsAfterFinished: 300
#   ```
#
#   ## Fix
#
#   Delete the TTL if the Job should run once. Make it a hook if it should run in every sync; a `Sync` hook keeps its
#   place among the waves. The automatic fix makes it a hook, and is unsafe because that changes when the Job runs.
#   Where that would leave nothing but hooks, which never start a sync, it deletes the TTL instead.
#
#   ## Versions
#
#   All. Before 3.0 a hook with a TTL under 10 seconds is a warning: the Job can be gone before Argo CD has read its
#   result, and the sync then waits for ever. From 3.0 a finalizer holds the hook.
# custom:
#   id: ttl-job
#   severity: error
#   effect: out-of-sync
package synclint.ttl_job

import data.synclint.lib

field := ["spec", "ttlSecondsAfterFinished"]

report contains result if {
	some job in input.application.objects
	job.kind == "Job"
	job.group == "batch"
	job.applied
	is_number(job.body.spec.ttlSecondsAfterFinished)
	not job.body.spec.suspend == true
	result := object.union({"object": job.id, "field": field}, problem(job, job.body.spec.ttlSecondsAfterFinished))
}

# A Job without a name is never created, which invalid-hook reports.
problem(job, ttl) := {
	"headline": "{apps} will turn OutOfSync",
	"message": $"\{apps} will turn OutOfSync when the TTL deletes Job/{job.name}{consequence}",
	"label": $"Kubernetes deletes the Job {ttl}s after it ends",
	"remedy": remedy(ttl),
	"edits": edits(ttl),
	"unsafe": true,
} if {
	not job.hook
	job.body.metadata.name
}

problem(job, ttl) := {
	"severity": "warning",
	"effect": "sync-hangs",
	"headline": "a sync of {apps} may hang",
	"message": $"a sync of \{apps} will hang if the TTL deletes the hook Job/{job.name} before Argo CD has read its result",
	"label": "Argo CD holds on to a finished hook only from 3.0",
	"remedy": "delete ttlSecondsAfterFinished, and leave the cleaning up to argocd.argoproj.io/hook-delete-policy",
	"edits": [delete_ttl],
	"unsafe": true,
} if {
	job.hook
	can_hang(ttl)
}

can_hang(ttl) if {
	input.application.argocd_version < [3, 0]
	ttl < 10
}

consequence := ", and self-heal will run the Job again, in a loop" if input.application.self_heal

else := ""

is_unfit_as_hook(ttl) if can_hang(ttl)

is_unfit_as_hook(_) if lib.needs_its_jobs

remedy(ttl) := "delete ttlSecondsAfterFinished" if is_unfit_as_hook(ttl)

else := concat("\n", [
	"delete ttlSecondsAfterFinished or, to run the Job in every sync, make it a hook",
	"metadata:",
	"  annotations:",
	"    argocd.argoproj.io/hook: Sync",
])

edits(ttl) := [delete_ttl] if is_unfit_as_hook(ttl)

else := [{"action": "set", "field": ["metadata", "annotations", "argocd.argoproj.io/hook"], "value": "Sync"}]

delete_ttl := {"action": "delete", "field": field}

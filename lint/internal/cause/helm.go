package cause

// The causes in a Helm source.
var (
	HelmVersionUnknown = define("helm-version-unknown", wording{
		message: "Argo CD %[1]s has no Helm %[2]q",
		remedy:  "delete helm.version",
		key:     "Argo CD %[1]s has no Helm %[2]q",
	})
	NoChartFile = define("no-chart-file", wording{
		message: "%[1]s has no Chart.yaml",
		remedy:  "correct the path, or delete the helm block",
		key:     "%[1]s has no Chart.yaml",
	})
	InlineValuesUnreadable = define("inline-values-unreadable", wording{
		message: "line %[1]s of helm.values cannot be read: %[2]s",
		remedy:  "correct the YAML",
		key:     "line %[1]s of helm.values cannot be read",
	})
	ParameterRefused = define("parameter-refused", wording{
		message: "Helm cannot set parameter %[1]q",
		remedy:  "correct the parameter",
		key:     "Helm cannot set parameter %[1]q",
	})
	FileParameterFails = define("file-parameter-fails", wording{
		message: "file parameter: %[1]s",
		remedy:  "correct the path",
		key:     "file parameter",
	})
	ValuesFileMissing = define("values-file-missing", wording{
		message: "values file %[1]s does not exist",
		remedy:  "correct the path, commit the file, or set ignoreMissingValueFiles: true",
		key:     "values file %[1]s does not exist",
	})
	ValuesFileOutside = define("values-file-outside", wording{
		message: "%[1]s leads outside the repository",
		remedy:  "write the path from the source's directory, or from the top with a leading /",
		key:     "%[1]s leads outside the repository",
	})
	RefUnknown = define("ref-unknown", wording{
		message: "no source has the ref %[1]q",
		remedy:  "add a source with that ref",
		key:     "no source has the ref %[1]q",
	})
	RefIsChart = define("ref-is-chart", wording{
		message: "the source with the ref %[1]q is a chart",
		remedy:  "refer to a git source",
		key:     "the source with the ref %[1]q is a chart",
	})
	HelmFails = define("helm-fails", wording{
		message: "helm: %[1]s",
		remedy:  "correct the template, or give it the values that it needs",
		key:     "helm",
	})
	// TemplateUnparsable is the part of HelmFails that no values can prevent.
	TemplateUnparsable = define("template-unparsable", wording{
		message: "helm: %[1]s",
		remedy:  "correct the template",
		key:     "helm",
	})
	ChartFileInvalid = define("chart-file-invalid", wording{
		message: "%[1]s: %[2]s",
		remedy:  "correct the chart",
		key:     "%[1]s: %[2]s",
	})
	ValuesBreakSchema = define("values-break-schema", wording{
		message: "the values break the schema of chart %[1]s: %[2]s",
		remedy:  "correct the values, or set helm.skipSchemaValidation: true",
		key:     "the values break the schema of chart %[1]s: %[2]s",
	})
	ReleaseNameInvalid = define("release-name-invalid", wording{
		message: "Helm refuses the release name %[1]q: it must be a lower-case DNS name of at most 53 characters",
		remedy:  "set helm.releaseName",
		key:     "Helm refuses the release name %[1]q: it must be a lower-case DNS name of at most  characters",
	})
	LibraryChart = define("library-chart", wording{
		message: "chart %[1]s is a library, which cannot be installed",
		remedy:  "point at a chart that uses it",
		key:     "chart %[1]s is a library, which cannot be installed",
	})
	KubernetesUnsupported = define("kubernetes-unsupported", wording{
		message: "chart %[1]s needs Kubernetes %[2]s, not %[3]s",
		remedy:  "use a version of the chart that supports the cluster",
		key:     "chart %[1]s needs Kubernetes %[2]s, not %[3]s",
	})
	DependencyNotVendored = define("dependency-not-vendored", wording{
		message: "dependency %[1]s of chart %[2]s is not in its charts folder, and Kustomize does not fetch it",
		remedy:  "run helm dependency build, and commit the charts folder",
		key:     "dependency %[1]s of chart %[2]s is not in its charts folder, and Kustomize does not fetch it",
	})
	DependencyWithoutRepository = define("dependency-without-repository", wording{
		message: "dependency %[1]s has no repository and is not in charts/",
		remedy:  "correct the dependency",
		key:     "dependency %[1]s has no repository and is not in ",
	})
	DependencyMissing = define("dependency-missing", wording{
		message: "dependency %[1]s is not at %[2]s",
		remedy:  "correct the dependency",
		key:     "dependency %[1]s is not at %[2]s",
	})
	DependencyVersion = define("dependency-version", wording{
		message: "dependency %[1]s is at version %[2]s, not %[3]s",
		remedy:  "correct the dependency",
		key:     "dependency %[1]s is at version %[2]s, not %[3]s",
	})
	LockLacksDependency = define("lock-lacks-dependency", wording{
		message: "Chart.lock is out of date: it does not have dependency %[1]s at %[2]s",
		remedy:  "run helm dependency update, and commit Chart.lock",
		key:     "Chart.lock is out of date",
	})
	RefsDisagree = define("refs-disagree", wording{
		message: "$%[1]s is at %[2]q and $%[3]s at %[4]q, but Argo CD reads a repository at only one revision for a source",
		remedy:  "give both sources the same targetRevision",
		key:     "refs at two revisions",
	})
	RefAtOtherRevision = define("ref-at-other-revision", wording{
		message: "$%[1]s is at %[2]q and the chart at %[3]q, but Argo CD reads a repository at only one commit for a source",
		remedy:  "give both sources the same targetRevision, or take the chart from a chart repository",
		key:     "ref at another revision",
	})
	LockDigestDiffers = define("lock-digest-differs", wording{
		message: "%[1]s is out of date: its digest is not that of the dependencies as they are now declared",
		remedy:  "run helm dependency update, and commit %[1]s",
		key:     "%[1]s is out of date",
	})
	DependencyVersionInvalid = define("dependency-version-invalid", wording{
		message: "dependency %[1]s needs a version or a range, not %[2]q",
		remedy:  "correct the dependency",
		key:     "dependency %[1]s needs a version",
	})
	StrayInCharts = define("stray-in-charts", wording{
		message: "%[1]s is not a chart, and Helm allows nothing else in a charts folder",
		remedy:  "move or delete it, or list it in the top chart's .helmignore",
		key:     "not a chart, in a charts folder",
	})
	SchemaBroken = define("schema-broken", wording{
		message: "values.schema.json of chart %[1]s is not a valid schema: %[2]s",
		remedy:  "correct the schema, or set helm.skipSchemaValidation: true",
		key:     "values.schema.json of chart %[1]s is not a valid schema",
	})
	ValuesInUTF16 = define("values-in-utf16", wording{
		message: "%[1]s is saved as UTF-16, which Helm 4 cannot read",
		remedy:  "save it as UTF-8",
		key:     "values in UTF-16",
	})
	SecretsFileMissing = define("secrets-file-missing", wording{
		message: "encrypted values file %[1]s does not exist",
		remedy:  "correct the path, commit the file, or write ? after the scheme's ://",
		key:     "encrypted values file does not exist",
	})
)

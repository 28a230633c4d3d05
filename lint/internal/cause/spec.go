package cause

// The causes for which Argo CD refuses an Application's spec.
var (
	NameInvalid = define("name-invalid", wording{
		message: "%[1]q is not a valid name",
		remedy:  "use only lower-case letters, digits, - and . (in a template, through normalize or a *Normalized parameter)",
		key:     "%[1]q is not a valid name",
	})
	DestinationAmbiguous = define("destination-ambiguous", wording{
		message: "the destination has both a server and a name",
		remedy:  "delete one of them",
		key:     "the destination has both a server and a name",
	})
	NoDestination = define("no-destination", wording{
		message: "the destination has neither a server nor a name",
		remedy:  "add server: https://kubernetes.default.svc",
		key:     "the destination has neither a server nor a name",
	})
	NoTargetBranch = define("no-target-branch", wording{
		message: "%[1]s has no targetBranch",
		remedy:  "add targetBranch",
		key:     "%[1]s has no targetBranch",
	})
	NoSource = define("no-source", wording{
		message: "it has no source",
		remedy:  "add spec.source",
		key:     "it has no source",
	})
	NoRepoURL = define("no-repo-url", wording{
		message: "the source has no repoURL",
		remedy:  "add repoURL",
		key:     "the source has no repoURL",
	})
	NoPathOrChart = define("no-path-or-chart", wording{
		message: "the source has neither a path nor a chart",
		remedy:  `add path ("." is the top of the repository)`,
		key:     "the source has neither a path nor a chart",
	})
	NoChartVersion = define("no-chart-version", wording{
		message: "a chart needs a targetRevision",
		remedy:  "add the chart's version as targetRevision",
		key:     "a chart needs a targetRevision",
	})
	RefInvalid = define("ref-invalid", wording{
		message: "ref %[1]q has characters other than letters, digits, _ and -",
		remedy:  "rename it",
		key:     "ref %[1]q has characters other than letters, digits, _ and -",
	})
	RefRepeated = define("ref-repeated", wording{
		message: "two sources have the ref %[1]q",
		remedy:  "rename one",
		key:     "two sources have the ref %[1]q",
	})
	KindMisspelt = define("kind-misspelt", wording{
		message: "Argo CD has no kind %[1]q",
		remedy:  "did you mean %[2]q?",
		key:     "misspelt kind",
	})
	GroupMisspelt = define("group-misspelt", wording{
		message: "%[1]q is not the API group of Argo CD",
		remedy:  "did you mean %[2]q?",
		key:     "misspelt group",
	})
	Incomplete = define("incomplete", wording{
		message: "the spec of this %[1]s lacks what it needs to deploy anything",
		remedy:  "check its indentation and the spelling of its keys",
		key:     "incomplete spec",
	})
)

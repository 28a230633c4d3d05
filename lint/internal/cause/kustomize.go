package cause

// The causes in a Kustomize source.
var (
	NoKustomization = define("no-kustomization", wording{
		message: "%[1]s has no kustomization.yaml",
		remedy:  "add one, or delete the kustomize block",
		key:     "%[1]s has no kustomization.yaml",
	})
	KustomizationUnreadable = define("kustomization-unreadable", wording{
		message: "%[1]s cannot be read: %[2]s",
		remedy:  "correct the kustomization",
		key:     "%[1]s cannot be read",
	})
	KustomizeFails = define("kustomize-fails", wording{
		message: "kustomize: %[1]s",
		remedy:  "correct the kustomization",
		key:     "kustomize",
	})
	EntryMissing = define("entry-missing", wording{
		message: "%[1]s lists %[2]q, which does not exist",
		remedy:  "correct the path, or commit the file",
		key:     "%[1]s lists %[2]q, which does not exist",
	})
	EntryOutside = define("entry-outside", wording{
		message: "%[1]s lists %[2]q, which leads outside the repository",
		remedy:  "correct the path, or commit the file",
		key:     "%[1]s lists %[2]q, which leads outside the repository",
	})
	ImageUnchanged = define("image-unchanged", wording{
		message: "image %[1]q changes nothing, which Kustomize refuses",
		remedy:  "write NAME:TAG, NAME@DIGEST or NAME=NEW-NAME",
		key:     "image %[1]q changes nothing, which Kustomize refuses",
	})
	ReplicasNotNumber = define("replicas-not-number", wording{
		message: "the replica count of %[1]q is not a number",
		remedy:  "give a whole number",
		key:     "the replica count of %[1]q is not a number",
	})
	PatchesNotList = define("patches-not-list", wording{
		message: "kustomize.patches is not a list of patches",
		remedy:  "correct the patches",
		key:     "kustomize.patches is not a list of patches",
	})
	ComponentMissing = define("component-missing", wording{
		message: "component %[1]q does not exist",
		remedy:  "correct the path, or set ignoreMissingComponents: true",
		key:     "component %[1]q does not exist",
	})
	LabelsNeedNoSelector = define("labels-need-no-selector", wording{
		message: "labelIncludeTemplates needs labelWithoutSelector",
		remedy:  "set labelWithoutSelector: true",
		key:     "labelIncludeTemplates needs labelWithoutSelector",
	})
	LabelClash = define("label-clash", wording{
		message: "%[1]q is already among the kustomization's labels",
		remedy:  "set forceCommonLabels: true",
		key:     "%[1]q is already among the kustomization's labels",
	})
	AnnotationClash = define("annotation-clash", wording{
		message: "%[1]q is already among the kustomization's annotations",
		remedy:  "set forceCommonAnnotations: true",
		key:     "%[1]q is already among the kustomization's annotations",
	})
	HelmChartsEntryFails = define("helm-charts-entry-fails", wording{
		message: "%[1]s",
		remedy:  "correct the helmCharts entry",
		key:     "%[1]s",
	})
	HelmChartMissing = define("helm-chart-missing", wording{
		message: "chart %[1]s has no repo and is not at %[2]s",
		remedy:  "correct the helmCharts entry",
		key:     "chart %[1]s has no repo and is not at %[2]s",
	})
	NeedsLoadRestrictor = define("needs-load-restrictor", wording{
		message: "the kustomization reads a file outside its own directory, which Kustomize refuses by default",
		remedy:  "add to argocd-cm:\nkustomize.buildOptions: %[1]s",
		key:     "the kustomization reads a file outside its own directory, which Kustomize refuses by default",
	})
	NeedsEnableHelm = define("needs-enable-helm", wording{
		message: "helmCharts needs --enable-helm, which Argo CD does not pass by default",
		remedy:  "add to argocd-cm:\nkustomize.buildOptions: %[1]s",
		key:     "helmCharts needs --enable-helm, which Argo CD does not pass by default",
	})
	KustomizeUnregistered = define("kustomize-unregistered", wording{
		message: "Kustomize %[1]s is not registered with Argo CD",
		remedy:  "delete version, or add kustomize.path.%[1]s to argocd-cm",
		key:     "Kustomize %[1]s is not registered with Argo CD",
	})
	PatchesNull = define("patches-null", wording{
		message: `%[1]s has "patches:" with nothing below it, to which Argo CD cannot add the Application's patches`,
		remedy:  `delete the key, or write "patches: []"`,
		key:     "null patches",
	})
	KSOPSEmpty = define("ksops-empty", wording{
		message: "the KSOPS generator in %[1]s has neither files nor secretFrom",
		remedy:  "list the encrypted files under files",
		key:     "empty KSOPS generator",
	})
	KSOPSPlainFile = define("ksops-plain-file", wording{
		message: "KSOPS cannot decrypt %[1]s, which SOPS has not encrypted",
		remedy:  "encrypt it with sops, or list it under resources",
		key:     "KSOPS file is not encrypted",
	})
)

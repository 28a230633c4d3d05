package doubt

// Kind is a sort of doubt.
type Kind uint8

// The kinds. Their wordings below say what each means.
const (
	_ Kind = iota

	// Input that synclint made up.

	MadeUp
	WithoutPlugin
	ValuesAtHand
	EncryptedValues
	Unlisted

	// Guesses at how a root is applied.

	DefaultValues
	EachValuesFile
	WithoutKustomization
	RepositoryAlias
	AppliedAsRoot
	LinkCommitted

	// What a source names.

	ChartRenamed
	OneCommit
	EncryptedByFilter

	// Argo CD's settings.

	KustomizeFive
	BuildOptionsUnseen
	BuildOptionsElsewhere
	RegisteredElsewhere
	MissingSecretsIgnored
	SettingRaised
	ServerSideDiffUnseen
	IgnoredInScript
	BrokenExpression
	HealthCheckInScript
	HealthCheckElsewhere
	HealthCheckUnseen
	ProgressiveInScript
	ProgressiveUnseen
	ControlPlane

	// Projects.

	CreatedElsewhere
	GlobalProject
	ProjectSecret
	ExistsAlready
	CreatedEarlier
	CreatedAgain
	IgnoredInUpdates

	// What a cluster has.

	SameCluster
	KubernetesOlder
	LenientOpenShift
	UnseenCRD
	ProductVersion
	ProductInRange
	CatalogueSchema
	CatalogueCRDs
	HasCRDOf
	ForeignCRD
	KubernetesBefore
	KubernetesAdded
	FeatureGate
	AggregatedAPI
	NodePortRange
	WebhookFillsIn
	Condition

	// Policies.

	InForce
	MutatedUnseen
	LabelledUnseen
	LabelledByHand
	ExemptedUnseen
	DefaultsUnseen
	Rival
	HookRuns
	UntilNextSync

	// Charts and sources that are not at hand.

	PresumedFromValues
	PresumedFromVersion
	RemoteHoldsCRD
	MirrorBehind
	OwnGapBrings
	OwnGapUses
	OwnGapChanges
	OtherGapBrings
	AnyGapBrings

	// What Argo CD does to an Application.

	OnceSynced
	UntilSelfHeal
	NotObserved

	// What a merge removes.

	SetReleasesFirst
	MarkedByOther
	VolumeRetained
	ProjectFinalizer
	FinalizerFinishesFirst
	OutlivesMaker

	// The order of a first sync.

	OtherParent
	OtherRoot
	InstallerBrings
	InstallerSets
	ScriptCreates
	VolumeMounted
	OtherDefaultClass
	UsualBindingMode
	ClassOnSameCluster

	// An object that exists.

	DeletedByTTL
	StillSuspended
	HookNeverRan
	EarlyPatchRelease
	AlreadyAssigned
	WebhookRuns

	kindCount
)

type wording struct{ lead, statement string }

var wordings = [kindCount]wording{
	MadeUp:          {"judged from", "{subject}"},
	WithoutPlugin:   {"judged from", "its files, read without its plugin"},
	ValuesAtHand:    {"judged from", "the values that are at hand"},
	EncryptedValues: {"judged from", "made-up values in place of encrypted ones"},
	Unlisted:        {"judged from", "a file that {subject} leaves out, and that may not be applied"},

	DefaultValues:        {"given that", "chart {subject} is rendered with its default values"},
	EachValuesFile:       {"given that", "chart {subject} is rendered once with each of its values files, each for an Argo CD of its own"},
	WithoutKustomization: {"given that", "it is checked without the kustomization that lists it"},
	RepositoryAlias:      {"given that", "{subject} is taken to be this repository"},
	AppliedAsRoot:        {"if", "{subject} is applied as a root"},
	LinkCommitted:        {"if", "that link is committed"},

	ChartRenamed:      {"unless", "that is the chart under another name"},
	OneCommit:         {"unless", "both are at one commit"},
	EncryptedByFilter: {"unless", "a git filter encrypts it on its way into the repository"},

	KustomizeFive:         {"with", "Kustomize 5, which Argo CD has from 2.7"},
	BuildOptionsUnseen:    {"unless", "argocd-cm, which is not in the repository, has that build option"},
	BuildOptionsElsewhere: {"unless", "build options are set outside the repository"},
	RegisteredElsewhere:   {"unless", "that is done outside the repository"},
	MissingSecretsIgnored: {"unless", "HELM_SECRETS_IGNORE_MISSING_VALUES is set for the repository server"},
	SettingRaised:         {"unless", "{subject} is raised"},
	ServerSideDiffUnseen:  {"unless", "server-side diff is on for the whole controller"},
	IgnoredInScript:       {"unless", "{subject} ignores it"},
	BrokenExpression:      {"unless", "the expression that does not compile hides it, once corrected"},
	HealthCheckInScript:   {"if", "{subject} gives Applications a health check"},
	HealthCheckElsewhere:  {"unless", "{subject} sets that health check"},
	HealthCheckUnseen:     {"unless", "argocd-cm, which is not in the repository, has that health check"},
	ProgressiveInScript:   {"if", "{subject} enables progressive syncs"},
	ProgressiveUnseen:     {"unless", "argocd-cmd-params-cm, which is not in the repository, enables them"},
	ControlPlane:          {"if", "Argo CD runs in {subject}"},

	CreatedElsewhere: {"unless", "it is created elsewhere"},
	GlobalProject:    {"unless", "the global project {subject} allows it"},
	ProjectSecret:    {"unless", "{subject} scopes it to the project"},
	CreatedEarlier:   {"unless", "it was created under {subject} or earlier, which allowed that; an update that keeps the value is then forgiven"},
	IgnoredInUpdates: {"unless", "the object exists already, as a sync then leaves out this ignored field"},
	CreatedAgain:     {"if", "it is ever created again; an update that keeps the value is forgiven"},
	ExistsAlready:    {"unless", "{subject} exists already"},

	SameCluster:      {"if", "{subject} deploys to the same cluster"},
	KubernetesOlder:  {"unless", "the cluster is older than {subject}"},
	LenientOpenShift: {"unless", "the cluster is an OpenShift that still accepts it"},
	UnseenCRD:        {"unless", "a CRD that the repository does not show defines it"},
	ProductVersion:   {"with", "{subject} {detail}"},
	ProductInRange:   {"if", "{subject} is {detail}"},
	CatalogueSchema:  {"going by", "the schema of {subject} {detail}"},
	CatalogueCRDs:    {"going by", "the CRDs of {subject}"},
	HasCRDOf:         {"if", "the cluster has the CRD that {subject} renders"},
	ForeignCRD:       {"going by", "the CRD that {subject} renders for another cluster"},
	KubernetesBefore: {"if", "the cluster is older than {subject}"},
	KubernetesAdded:  {"unless", "a Kubernetes after {subject} has added that value"},
	FeatureGate:      {"unless", "the cluster turns on a feature gate that is on by default from {subject}"},
	AggregatedAPI:    {"unless", "an aggregated API server, and no CRD, serves that kind"},
	NodePortRange:    {"unless", "the cluster has its own range of node ports"},
	WebhookFillsIn:   {"unless", "the mutating webhook {subject} fills in what is missing"},
	Condition:        {"if", "{subject}"},

	InForce:        {"once", "{subject} is in force, which a first sync applies later"},
	MutatedUnseen:  {"unless", "{subject}, which was not evaluated, changes it first"},
	LabelledUnseen: {"unless", "{subject}, which could not be rendered in full, labels the namespace"},
	LabelledByHand: {"unless", "namespace {subject} is labelled outside Argo CD"},
	ExemptedUnseen: {"unless", "the values that {subject} gives Kyverno's chart, which is not at hand, exempt it"},
	DefaultsUnseen: {"unless", "the CRD of {subject}, which is not at hand, has a default that meets it"},
	Rival:          {"unless", "the cluster has the {detail} that {subject} renders"},
	HookRuns:       {"when", "that hook runs"},
	UntilNextSync:  {"until", "the next sync, as the policy does not repeat its change"},

	PresumedFromValues:  {"judged from", "the name and values of chart {subject}, which is not at hand"},
	PresumedFromVersion: {"going by", "the name and version of chart {subject}, which is not cached"},
	MirrorBehind:        {"unless", "its mirror is behind"},
	RemoteHoldsCRD:      {"if", "what it takes from {subject}, which is not cached, holds the CRD"},
	OwnGapBrings:        {"unless", "the part of {subject} that could not be rendered brings it earlier"},
	OwnGapUses:          {"unless", "a pod in the part of {subject} that could not be rendered uses it earlier"},
	OwnGapChanges:       {"unless", "the part of its source that could not be rendered changes that"},
	OtherGapBrings:      {"unless", "{subject}, which could not be rendered in full, brings it"},
	AnyGapBrings:        {"unless", "an Application that could not be rendered in full, such as {subject}, brings it first"},

	OnceSynced:    {"once", "{subject} has been synced"},
	UntilSelfHeal: {"until", "self-heal puts it back"},
	NotObserved:   {"as", "read from Argo CD's source"},

	SetReleasesFirst:       {"unless", "{subject} releases its Applications before Kubernetes collects them"},
	MarkedByOther:          {"unless", "{subject} was the last to sync it"},
	VolumeRetained:         {"unless", "{subject} retains the data"},
	ProjectFinalizer:       {"once", "the project's finalizer lets it go"},
	FinalizerFinishesFirst: {"unless", "the finalizer finishes before the project is gone"},
	OutlivesMaker:          {"unless", "{subject} outlives {detail}, which makes it"},

	OtherParent:        {"unless", "another parent creates {subject} first"},
	OtherRoot:          {"unless", "{subject}, from another root, is synced first"},
	InstallerBrings:    {"if", "{subject} is what brings that kind"},
	InstallerSets:      {"unless", "whatever installs the root fills in the empty parameter {subject}"},
	ScriptCreates:      {"if", "only that Job's script creates it"},
	VolumeMounted:      {"if", "a container mounts that volume"},
	OtherDefaultClass:  {"unless", "the cluster has another default StorageClass"},
	UsualBindingMode:   {"if", "StorageClass {subject}, which is not in the repository, has its usual volumeBindingMode"},
	ClassOnSameCluster: {"if", "{subject} brings its StorageClass to the same cluster"},

	DeletedByTTL:      {"unless", "its TTL has already deleted the Job"},
	StillSuspended:    {"unless", "the Job is still suspended, and Kubernetes allows this edit then"},
	HookNeverRan:      {"unless", "the hook has never run"},
	EarlyPatchRelease: {"unless", "Argo CD is an early patch release, which recreates the binding"},
	AlreadyAssigned:   {"unless", "the cluster has already given it this value"},
	WebhookRuns:       {"going by", "the validating webhook of {subject}"},
}

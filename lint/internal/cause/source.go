package cause

// The causes in a source as a whole.
var (
	Unexplained = define("unexplained", wording{
		message: "%[1]s",
		key:     "%[1]s",
	})
	UnreadableFile = define("unreadable-file", wording{
		message: "%[1]s cannot be read: %[2]s",
		remedy:  "correct the YAML",
		key:     "%[1]s cannot be read",
	})
	MergeConflict = define("merge-conflict", wording{
		message: "%[1]s has the markers of a merge conflict",
		remedy:  "finish the merge",
		key:     "%[1]s cannot be read",
	})
	SourceAbsent = define("source-absent", wording{
		message: "%[1]s does not exist: %[2]s",
		remedy:  "correct it; if it has been published since, run synclint fetch again",
		key:     "source does not exist",
	})
	PathAbsolute = define("path-absolute", wording{
		message: "path %[1]q is absolute",
		remedy:  "remove the leading slash",
		key:     "path %[1]q is absolute",
	})
	PathOutside = define("path-outside", wording{
		message: "path %[1]q leads outside the repository",
		remedy:  "give a path from the top of the repository",
		key:     "path %[1]q leads outside the repository",
	})
	PathIsFile = define("path-is-file", wording{
		message: "path %[1]q is not a directory",
		remedy:  "give its directory, and name the file in directory.include",
		key:     "path %[1]q is not a directory",
	})
	PathMissing = define("path-missing", wording{
		message: "path %[1]q does not exist",
		remedy:  "correct the path, or commit the directory",
		key:     "path %[1]q does not exist",
	})
	TwoTools = define("two-tools", wording{
		message: "the source has both a %[1]s and a %[2]s block",
		remedy:  "keep one of them",
		key:     "the source has both a %[1]s and a %[2]s block",
	})
	DirectoryTooLarge = define("directory-too-large", wording{
		message: "the manifests in %[1]s add up to more than 10 MB",
		remedy:  "split the Application, or add a kustomization.yaml",
		key:     "the manifests in %[1]s add up to more than  MB",
	})
	LibraryOutside = define("library-outside", wording{
		message: "library %[1]q leads outside the repository",
		remedy:  "give a path from the top of the repository",
		key:     "library %[1]q leads outside the repository",
	})
	JsonnetFails = define("jsonnet-fails", wording{
		message: "%[1]s does not evaluate: %[2]s",
		remedy:  "correct the Jsonnet",
		key:     "%[1]s does not evaluate",
	})
	LinkOutside = define("link-outside", wording{
		message: "the symbolic link %[1]s leads outside the repository, which fails every source in it",
		remedy:  "remove the link, or have git ignore it",
		key:     "the symbolic link %[1]s leads outside the repository, which fails every source in it",
	})
	MetadataNotString = define("metadata-not-string", wording{
		message: "%[1]s in the %[2]s of %[3]s/%[4]s is not a string",
		remedy:  "quote the value",
		key:     "%[1]s in the %[2]s of %[3]s/%[4]s is not a string",
	})
	NoNamespace = define("no-namespace", wording{
		message: "%[1]s/%[2]s has no namespace, and neither has the destination",
		remedy:  "add destination.namespace",
		key:     "%[1]s/%[2]s has no namespace, and neither has the destination",
	})
	OCIUnsupported = define("oci-unsupported", wording{
		message: "Argo CD %[1]s cannot read a repoURL that starts with oci://, which needs 3.1",
		remedy:  "for a chart, write the registry and its folder without oci://, and the name under chart",
		key:     "oci:// needs 3.1",
	})
	OCIIgnoresChart = define("oci-ignores-chart", wording{
		message: "with oci:// Argo CD ignores the chart %[1]q, and pulls %[2]s itself",
		remedy:  "delete oci:// from repoURL",
		key:     "oci:// ignores chart",
	})
)

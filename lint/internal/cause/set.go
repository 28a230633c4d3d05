package cause

// The causes in an ApplicationSet.
var (
	GeneratorEmpty = define("generator-empty", wording{
		message: "the generator is empty, or of no kind that Argo CD knows",
		remedy:  `name one, such as "clusters: {}"`,
		key:     "the generator is empty, or of no kind that Argo CD knows",
	})
	TwoGenerators = define("two-generators", wording{
		message: "one entry holds both a %[1]s and a %[2]s generator",
		remedy:  "start each generator with a dash",
		key:     "one entry holds both a %[1]s and a %[2]s generator",
	})
	GeneratorsTooDeep = define("generators-too-deep", wording{
		message: "matrix and merge generators nest only one level deep",
		remedy:  "flatten the generators",
		key:     "matrix and merge generators nest only one level deep",
	})
	MatrixSize = define("matrix-size", wording{
		message: "a matrix needs exactly two generators, not %[1]s",
		remedy:  "nest a second matrix for a third",
		key:     "a matrix needs exactly two generators, not %[1]s",
	})
	MatrixClash = define("matrix-clash", wording{
		message: "both generators of the matrix give %[1]q, with different values",
		remedy:  "set pathParamPrefix on a git generator, or rename the parameter",
		key:     "both generators of the matrix give %[1]q, with different values",
	})
	MergeIncomplete = define("merge-incomplete", wording{
		message: "a merge needs mergeKeys and at least two generators",
		remedy:  "add them",
		key:     "a merge needs mergeKeys and at least two generators",
	})
	MergeKeyRepeated = define("merge-key-repeated", wording{
		message: "two sets of parameters have the merge key %[1]s",
		remedy:  "make the mergeKeys unique",
		key:     "two sets of parameters have the merge key %[1]s",
	})
	GitGeneratorEmpty = define("git-generator-empty", wording{
		message: "the git generator has neither directories nor files",
		remedy:  "add directories or files",
		key:     "the git generator has neither directories nor files",
	})
	ElementNotString = define("element-not-string", wording{
		message: "%[1]q is not a string, which a list element must be without goTemplate",
		remedy:  "quote the value, or set goTemplate: true",
		key:     "%[1]q is not a string, which a list element must be without goTemplate",
	})
	ElementsNotList = define("elements-not-list", wording{
		message: "elementsYaml is not a list",
		remedy:  "make it a YAML list of maps",
		key:     "elementsYaml is not a list",
	})
	PatchFails = define("patch-fails", wording{
		message: "templatePatch does not render: %[1]s",
		remedy:  "correct the templatePatch",
		key:     "templatePatch does not render",
	})
	PatchDeletesSpec = define("patch-deletes-spec", wording{
		message: `templatePatch gives "spec:" with nothing below it, which deletes the whole spec`,
		remedy:  `put the "spec:" line inside the condition`,
		key:     "templatePatch gives  with nothing below it, which deletes the whole spec",
	})
	PatchNeedsString = define("patch-needs-string", wording{
		message: "templatePatch gives %[1]s a value that is not a quoted string",
		remedy:  "make it a quoted string",
		key:     "templatePatch gives %[1]s a value that is not a quoted string",
	})
	PatchNeedsBoolean = define("patch-needs-boolean", wording{
		message: "templatePatch gives %[1]s a value that is not true or false, without quotes",
		remedy:  "make it true or false, without quotes",
		key:     "templatePatch gives %[1]s a value that is not true or false, without quotes",
	})
	TemplateFails = define("template-fails", wording{
		message: "the template does not render: %[1]s",
		remedy:  "correct the template, or give every generator that parameter",
		key:     "the template does not render",
	})
	TemplateLacksDot = define("template-lacks-dot", wording{
		message: "the template does not render: %[1]s",
		remedy:  "with goTemplate: true, write a parameter with a dot: {{ .name }}",
		key:     "the template does not render",
	})
	NoValue = define("no-value", wording{
		message: "the template uses a parameter that no generator gives, which becomes <no value>",
		remedy:  `correct its name, and set goTemplateOptions: ["missingkey=error"]`,
		key:     "the template uses a parameter that no generator gives, which becomes <no value>",
	})
	ParameterUnknown = define("parameter-unknown", wording{
		message: "no generator gives %[1]s, so it stays as it is",
		remedy:  "correct its name, or give every generator that parameter",
		key:     "no generator gives %[1]s, so it stays as it is",
	})
	ParameterHasDot = define("parameter-has-dot", wording{
		message: "no generator gives %[1]s, so it stays as it is",
		remedy:  "set goTemplate: true, or write the parameter without the dot",
		key:     "no generator gives %[1]s, so it stays as it is",
	})
	NameRepeated = define("name-repeated", wording{
		message: "it generates more than one Application named %[1]q",
		remedy:  "put a parameter in the name that tells them apart",
		key:     "it generates more than one Application named %[1]q",
	})
	PatchCannotMerge = define("patch-cannot-merge", wording{
		message: "templatePatch and the template both have a map or a list at %[1]q in valuesObject, which Argo CD cannot merge",
		remedy:  "set %[1]s in only one of them",
		key:     "templatePatch cannot merge valuesObject",
	})
)

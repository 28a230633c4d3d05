package lint_test

import (
	"strings"
	"testing"
)

const (
	ciphertext   = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"
	sopsMetadata = "sops:\n  mac: " + ciphertext + "\n"
)

// encryptedSecret is a file with a Secret that has these metadata, and the key word.
func encryptedSecret(name, metadata string) string {
	return "-- " + name + " --\napiVersion: v1\nkind: Secret\nmetadata: {" + metadata + "}\n" +
		"data:\n  word: " + ciphertext + "\n" + sopsMetadata
}

func ksopsConfig(name, fields string) string {
	return "-- " + name + " --\napiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: decrypt}\n" + fields + "\n"
}

func TestRenderKSOPS(t *testing.T) {
	const (
		login   = "login {word:" + ciphertext + "}"
		unknown = "ENC[AES256_GCM,data:unknown,type:str]"
		base    = "-- base/kustomization.yaml --\n" +
			"secretGenerator: [{name: login, literals: [user=a], options: {disableNameSuffixHash: true}}]\n" +
			"-- k/kustomization.yaml --\n{resources: [../base], generators: [ksops.yaml]}\n"
		pod = "-- k/pod.yaml --\n{apiVersion: v1, kind: Pod, metadata: {name: web}, " +
			"spec: {volumes: [{name: v, secret: {secretName: login}}]}}\n" +
			"-- k/kustomization.yaml --\n{resources: [pod.yaml], generators: [ksops.yaml]}\n"
	)
	annotated := func(key, value string) string {
		return encryptedSecret("k/login.yaml", "name: login, annotations: {kustomize.config.k8s.io/"+key+": '"+value+"'}")
	}
	files := "-- k/kustomization.yaml --\ngenerators: [ksops.yaml]\n" +
		ksopsConfig("k/ksops.yaml", "files:\n- ./login.yaml") + encryptedSecret("k/login.yaml", "name: login")
	const show = "/data /stringData /sops /metadata/annotations /spec/volumes/0/secret/secretName"
	runRenderTable(t, renderedApplication, files, show, []renderCase{
		{name: "files", given: "path: k", want: login},
		{name: "transformed", given: "path: k, kustomize: {namePrefix: a-}", want: "a-" + login},
		{
			name: "saved on Windows", given: "path: k", want: login,
			files: "-- k/login.yaml --\n\uFEFF" +
				strings.ReplaceAll(strings.TrimPrefix(encryptedSecret("x", "name: login"), "-- x --\n"), "\n", "\r\n"),
		},
		{
			name: "paths lead from the kustomization, and may leave its folder", given: "path: k", want: "far {word:...}",
			files: "-- k/kustomization.yaml --\ngenerators: [sub/g.yaml]\n" +
				ksopsConfig("k/sub/g.yaml", "files: [../far.yaml]") + encryptedSecret("far.yaml", "name: far"),
		},
		{
			name: "inline", given: "path: k", want: login,
			files: "-- k/kustomization.yaml --\ngenerators: ['{apiVersion: viaduct.ai/v1, kind: ksops, files: [login.yaml]}']",
		},
		{
			name: "folder of generators", given: "path: k", want: login,
			files: "-- k/kustomization.yaml --\ngenerators: [../g]\n-- g/kustomization.yaml --\nresources: [g.yaml]\n" +
				ksopsConfig("g/g.yaml", "files: [login.yaml]"),
		},
		{
			name: "secretFrom", given: "path: k",
			want: "made {b:" + unknown + "} {A:" + unknown + ",c.txt:" + unknown + "}",
			files: ksopsConfig("k/ksops.yaml",
				"secretFrom: [{metadata: {name: made}, files: [d/c.txt], binaryFiles: [b=d/c.txt], envs: [a.env]}]") +
				"-- k/d/c.txt --\n{}\n-- k/a.env --\n#" + ciphertext + "=\nA=" + ciphertext + "\nsops_mac=" + ciphertext,
		},
		{name: "hash", given: "path: k", files: pod + annotated("needs-hash", "true"), want: "login-... {word:...}; web login-..."},
		{name: "no hash", given: "path: k", files: pod + annotated("needs-hash", "false"), want: login + "; web login"},
		{name: "merge", given: "path: k", files: base + annotated("behavior", "merge"), want: "login {user:YQ==,word:" + ciphertext + "}"},
		{name: "replace", given: "path: k", files: base + annotated("behavior", "replace"), want: login},
		{
			name: "replace another kind", given: "path: k", show: "/spec", want: "one {new:" + ciphertext + "}",
			files: "-- k/kustomization.yaml --\n{resources: [old.yaml], generators: [ksops.yaml]}\n" +
				"-- k/old.yaml --\n{apiVersion: x.example/v1, kind: Thing, metadata: {name: one}, spec: {old: 1}}\n" +
				"-- k/login.yaml --\napiVersion: x.example/v1\nkind: Thing\nspec:\n  new: " + ciphertext + "\n" + sopsMetadata +
				"metadata: {name: one, annotations: {kustomize.config.k8s.io/behavior: replace}}",
		},
		{name: "neither merge nor replace", given: "path: k", files: base, want: "k/kustomization.yaml:1: ...already registered id..."},
		{
			name: "missing file", given: "path: k", files: ksopsConfig("k/ksops.yaml", "files:\n- login.yaml\n- gone.yaml"),
			want: `k/ksops.yaml:6: k/ksops.yaml lists "gone.yaml", which does not exist`,
		},
		{
			name: "plain file", given: "path: k", files: "-- k/login.yaml --\n" + namedMap("plain"),
			want: "plain; k/ksops.yaml:5: KSOPS cannot decrypt k/login.yaml...",
		},
		{name: "nothing to read", given: "path: k", files: ksopsConfig("k/ksops.yaml", ""), want: "k/ksops.yaml:2: ...neither files nor secretFrom"},
		{
			name: "encrypted name", given: "path: k", files: encryptedSecret("k/login.yaml", "name: '"+ciphertext+"'"),
			want: "plugin gap: SOPS has encrypted the kind or the name of an object in k/login.yaml",
		},
		{
			name: "beside another plugin", given: "path: k", want: login + "; plugin gap: ksops.yaml ... does not run",
			files: ksopsConfig("k/ksops.yaml", "files: [login.yaml]\n---\n{apiVersion: x.example/v1, kind: Other}"),
		},
	})
}

func TestRenderEncryptedManifests(t *testing.T) {
	runRenderTable(t, renderedApplication, encryptedSecret("d/login.yaml", "name: login"), "/sops", []renderCase{
		{name: "directory", given: "path: d", want: "login"},
		{name: "kustomization", given: "path: d", files: "-- d/kustomization.yaml --\nresources: [login.yaml]", want: "login"},
		{
			name: "an operator's kind keeps the metadata", given: "path: d", want: "login {mac:...}",
			files: "-- d/login.yaml --\napiVersion: isindir.github.com/v1alpha3\nkind: SopsSecret\nmetadata: {name: login}\n" + sopsMetadata,
		},
		{
			name: "encrypted as a whole", given: "path: d", want: "login; plugin gap: SOPS has encrypted ... in d/all.yaml",
			files: "-- d/all.yaml --\napiVersion: " + ciphertext + "\nkind: " + ciphertext + "\nmetadata: {}\n" + sopsMetadata,
		},
	})
}

# Functions for a hazard's expression, whose input is the chart's values. docs/catalogue.md describes them.
def given(f): first(f | select(IN(null, false, "", [], {}) | not));
def unset(f): [given(f)] == [];
def enabled(f): f != false;
def fullname($chart; $length):
  given(.fullnameOverride) // ((given(.nameOverride) // $chart) as $name | if $release | contains($name) then $release else "\($release)-\($name)" end)
  | .[:$length] | rtrimstr("-");
def fullname($chart): fullname($chart; 63);
def random(keys): [{(keys): "<random>"}] | add | values;
def metadata($name): {name: $name, namespace: (given(.namespaceOverride) // $namespace)};
def secret($name; keys): {apiVersion: "v1", kind: "Secret", metadata: metadata($name), data: random(keys)};
def workload($kind; $name; template): {apiVersion: "apps/v1", kind: $kind, metadata: metadata($name), spec: {template: template}};
def checksums($kind; $name; keys): workload($kind; $name; {metadata: {annotations: random(keys)}});
def limitenv($kind; $name; $container; $variable):
  {resourceFieldRef: {resource: (if $variable == "GOMAXPROCS" then "limits.cpu" else "limits.memory" end)}} as $from
  | workload($kind; $name; {spec: {containers: [{name: $container, env: [{name: $variable, valueFrom: $from}]}]}});
def webhooks($type; $name; hooks): {apiVersion: "admissionregistration.k8s.io/v1", kind: "\($type)WebhookConfiguration", metadata: {name: $name}, webhooks: [hooks]};
def crd($name): {apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: {name: $name}};
def apiservice($name): {apiVersion: "apiregistration.k8s.io/v1", kind: "APIService", metadata: {name: $name}};

# Several built-in entries share these.
def grafana:
  select(unset(.adminPassword, .admin.existingSecret, (.env | .GF_SECURITY_ADMIN_PASSWORD, .GF_SECURITY_ADMIN_PASSWORD__FILE, .GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION)))
  | (.useStatefulSet or (.persistence | .enabled and (.type | IN("sts", "StatefulSet", "statefulset")))) as $stateful
  | fullname("grafana") as $name
  | secret($name; "admin-password"), checksums(if $stateful then "StatefulSet" else "Deployment" end; $name; "checksum/secret");
def redis($chart; $leader):
  select(enabled(.auth.enabled) and enabled(.auth.usePasswordFileFromSecret) and unset(.auth.existingSecret, .auth.password, .global[$chart].password))
  | fullname($chart) as $name | (.architecture != "standalone") as $replicated
  | secret($name; "\($chart)-password"),
    (select(enabled(.secretChecksumAnnotations))
    | if $replicated and .sentinel.enabled then checksums("StatefulSet"; "\($name)-node"; "checksum/secret")
      else (select(.[$leader].count != 0) | checksums(.[$leader].kind // "StatefulSet"; "\($name)-\($leader)"; "checksum/secret")),
        (select($replicated) | checksums(.replica.kind // "StatefulSet"; "\($name)-replicas"; "checksum/secret")) end);
def istiorevision: "-" + given(.revision) // "";
def istiovalidator($name; $webhook; $policy):
  select(unset(.base.validationCABundle) and .global.resourceScope != "namespace") | webhooks("Validating"; $name; {name: $webhook, failurePolicy: $policy});
def istiobase($policy): select(.defaultRevision != "") | istiovalidator("istiod-default-validator"; "validation.istio.io"; $policy);
def istiod($policy):
  select(enabled(.global.configValidation) and unset(.istiodRemote.enabled) and .profile != "remote")
  | istiovalidator("istio-validator\(istiorevision)-\(.global.istioNamespace // "istio-system")"; "rev.validation.istio.io"; $policy);

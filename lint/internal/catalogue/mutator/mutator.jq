# Functions for a mutator's expressions. docs/catalogue.md describes them.
def fill(f; $value): if (f == null) then f = $value else . end;
def dropzero(f): delpaths([try path(f | select(IN(false, 0, "", [], {})))]);
def rewrite(f; g): (f | select(. != null)) |= g;
def quantities(f): rewrite(f | objects | (.limits, .requests) | objects | .[]; quantity);
def podspec: .spec | (.jobTemplate.spec.template.spec // .template.spec // .) | objects;
def annotation($key): .metadata.annotations[$key];
def placeholder($key): objects | select(has($key)) | .[$key] | select(IN(null, "", "Cg=="));
def certmanaged: .metadata.annotations // {} | keys | any(startswith("cert-manager.io/inject-"));
def cabundles: .webhooks[]?.clientConfig, .spec.conversion.webhook.clientConfig, (select(.kind == "APIService") | .spec) | objects;
def injected: "PGluamVjdGVkPg==";
def reloaded: .metadata.annotations // {} | to_entries | any((.key | test("reloader\\.stakater\\.com/(auto|search|reload)$")) and .value != "false");

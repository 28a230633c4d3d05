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
def flag($name):
  (.args // [] | map(tostring)) as $args
  | range($args | length) as $i
  | $args[$i]
  | if startswith("--\($name)=") then ltrimstr("--\($name)=")
    elif . == "--\($name)" then $args[$i + 1] // "true" | if startswith("-") then "true" else . end
    else empty end;
def flaglist($name): [flag($name) | split(",")[] | gsub("^\\s+|\\s+$"; "") | select(. != "")];

# Of Reloader's program: whether it watches the object's namespace, and the annotations that ask it for a reload.
def reloader_watches:
  flaglist("namespaces") as $listed
  | [.env.KUBERNETES_NAMESPACE | strings | select(. != "")] as $own
  | if $listed != [] then $namespace | IN($listed[])
    elif $own != [] then $namespace == $own[0]
    else flaglist("namespaces-to-ignore") | index([$namespace]) == null end;
def reloader_sources: ["configmap", "secret"] - (flaglist("resources-to-ignore") | map(ascii_downcase | rtrimstr("s")));
def reloader_keys:
  def named($flag; $default): last(flag($flag)) // $default;
  reloader_sources as $sources
  | select($sources != [])
  | named("auto-annotation"; "reloader.stakater.com/auto"),
    named("auto-search-annotation"; "reloader.stakater.com/search"),
    ($sources[] as $source
      | named("\($source)-annotation"; "\($source).reloader.stakater.com/reload"),
        named("\($source)-auto-annotation"; "\($source).reloader.stakater.com/auto"));

# Whether some Reloader changes the workload by a strategy. One that the repository does not show may be run in any way.
def reloaded($strategy):
  . as $workload
  | def asks($keys):
      first($workload | (.metadata, .spec.template.metadata) | .annotations | objects | [.[$keys[]] | values] | select(. != []))
      // [];
    def reads($sources):
      [$workload | podspec | .. | objects | keys[] | ascii_downcase] | any(startswith($sources[]));
    def acts:
      asks([reloader_keys]) as $asked
      | if $asked != [] then $asked | any(. != "false")
        else last(flag("auto-reload-all")) == "true" and reads(reloader_sources) end;
    if $programs == [] then {} | acts
    else $programs | any(
      reloader_watches and [flag("webhook-url")] == []
      and (last(flag("reload-strategy")) // "env-vars") == $strategy
      and ($workload.kind != "Rollout" or last(flag("is-Argo-Rollouts")) == "true")
      and acts)
    end;
def reloaded: reloaded("env-vars") or reloaded("annotations");

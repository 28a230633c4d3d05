# Updates that an operator's validating webhook refuses.
#
# refused is a jq expression over {old, new}. It gives the path of each field of the new object that is at fault.

# internal/webhook/v1/cluster_webhook.go in cloudnative-pg/cloudnative-pg
- kinds: [postgresql.cnpg.io/Cluster]
  product: cloudnative-pg
  verdict: cannot be made smaller
  holdsData: true
  refused: |
    . as $sides | ("storage", "walStorage") as $volume
    | [["spec", $volume, "size"], ["spec", $volume, "pvcTemplate", "resources", "requests", "storage"]] as $paths
    | def size(object): first($paths[] as $path | object | getpath($path) | amount | values | {$path, size: .});
      size($sides.new) | select(.size < size($sides.old).size) | .path
- kinds: [postgresql.cnpg.io/Cluster]
  product: cloudnative-pg
  verdict: cannot be removed
  holdsData: true
  refused: select(.old.spec.walStorage != null and .new.spec.walStorage == null) | ["spec", "walStorage"]
- kinds: [postgresql.cnpg.io/Cluster]
  product: cloudnative-pg
  verdict: cannot be changed
  holdsData: true
  refused: ("postgresUID", "postgresGID") as $id | select((.old.spec[$id] // 26) != (.new.spec[$id] // 26)) | ["spec", $id]

# pkg/validation/policy/generate.go in kyverno/kyverno. From 1.13, a new target only brings a warning, and hides the rest.
# From 1.14, the match may change while no rule synchronizes.
- kinds: [kyverno.io/ClusterPolicy, kyverno.io/Policy]
  product: kyverno
  verdict: cannot be changed in a generate rule
  refused: |
    def generating: [.spec.rules[]? | select(.generate != null)];
    def target: .generate | del(.synchronize, .data, .foreach, .orphanDownstreamOnPolicyDelete, .generateExisting);
    def rest: del(.generate) | {skipBackgroundRequests: true} + .;
    (.old | generating) as $old
    | any($old[]; .generate.synchronize == true) as $synchronizes
    | select(($old | map(target)) - (.new | generating | map(target)) == [])
    | .new.spec.rules | to_entries[] | select(.value.generate != null) | .key as $i | (.value | rest) as $after
    | ($old[] | select(.name == $after.name) | rest) as $before
    | ($before + $after | keys[]) | select($before[.] != $after[.] and (. != "match" or $synchronizes))
    | ["spec", "rules", $i, .]

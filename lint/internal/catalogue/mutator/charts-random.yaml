# Charts that make up passwords, certificates or times at each render. Their lookup of the old value finds nothing
# under Argo CD.
hazards:
  - id: bitnami-postgresql
    charts: [postgresql]
    hints: &bitnami [bitnami]
    versions: ">=12.0.0"
    objects: |
      ((.auth // {}) + (.global.postgresql.auth // {} | with_entries(select(given(.value))))) as $auth
      | ($auth.username // "" | IN("", "postgres") | not) as $user
      | select(unset($auth.existingSecret))
      | secret(given(.global.postgresql.fullnameOverride) // fullname("postgresql");
          (select(enabled($auth.enablePostgresUser) and unset($auth.postgresPassword) and ($user or unset($auth.password))) | "postgres-password"),
          (select($user and unset($auth.password)) | "password"),
          (select(.architecture == "replication" and unset($auth.replicationPassword)) | "replication-password"))
    cause: the chart makes up the PostgreSQL passwords that the values leave out
    remedy: &existing-secret set auth.existingSecret in the values
    source: &bitnami-source https://github.com/bitnami/charts/blob/5165628ae0/bitnami/common/templates/_secrets.tpl

  - id: bitnami-redis
    charts: [redis]
    hints: *bitnami
    versions: ">=17.0.0"
    objects: redis("redis"; "master")
    cause: the chart makes up the Redis password
    remedy: *existing-secret
    source: *bitnami-source

  - id: bitnami-valkey
    charts: [valkey]
    hints: *bitnami
    versions: ">=2.0.0"
    objects: redis("valkey"; "primary")
    cause: the chart makes up the Valkey password
    remedy: *existing-secret
    source: *bitnami-source

  - id: bitnami-mysql
    charts: [mysql]
    hints: *bitnami
    versions: ">=9.0.0"
    objects: |
      select(unset(.auth.existingSecret, .auth.customPasswordFiles))
      | secret(fullname("mysql");
          (select(unset(.auth.rootPassword)) | "mysql-root-password"),
          (select(unset(.auth.password)) | "mysql-password"),
          (select(.architecture == "replication" and unset(.auth.replicationPassword)) | "mysql-replication-password"))
    cause: the chart makes up the MySQL passwords that the values leave out
    remedy: *existing-secret
    source: *bitnami-source

  - id: bitnami-mariadb
    charts: [mariadb]
    hints: *bitnami
    versions: ">=11.0.0"
    objects: |
      select(unset(.auth.existingSecret, .auth.customPasswordFiles))
      | secret(fullname("mariadb");
          (select(unset(.auth.rootPassword)) | "mariadb-root-password"),
          (select(given(.auth.username) and unset(.auth.password)) | "mariadb-password"),
          (select(.architecture == "replication" and unset(.auth.replicationPassword)) | "mariadb-replication-password"))
    cause: the chart makes up the MariaDB passwords that the values leave out
    remedy: *existing-secret
    source: *bitnami-source

  - id: bitnami-mongodb
    charts: [mongodb]
    hints: *bitnami
    versions: ">=13.0.0"
    objects: |
      select(enabled(.auth.enabled) and unset(.auth.existingSecret))
      | secret(fullname("mongodb");
          (select(unset(.auth.rootPassword)) | "mongodb-root-password"),
          (select(.architecture == "replicaset" and unset(.auth.replicaSetKey)) | "mongodb-replica-set-key"))
    cause: the chart makes up the MongoDB passwords that the values leave out
    remedy: *existing-secret
    source: *bitnami-source

  - id: bitnami-rabbitmq
    charts: [rabbitmq]
    hints: *bitnami
    versions: ">=11.0.0"
    objects: |
      fullname("rabbitmq") as $name
      | secret($name;
          (select(unset(.auth.existingPasswordSecret, .auth.password)) | "rabbitmq-password"),
          (select(unset(.auth.existingErlangSecret, .auth.erlangCookie)) | "rabbitmq-erlang-cookie")) as $secret
      | $secret, checksums("StatefulSet"; $name; "checksum/secret")
    cause: the chart makes up the RabbitMQ password and Erlang cookie that the values leave out
    remedy: set auth.existingPasswordSecret and auth.existingErlangSecret in the values
    source: *bitnami-source

  - id: bitnami-keycloak
    charts: [keycloak]
    hints: *bitnami
    versions: ">=13.0.0"
    objects: |
      select(unset(.auth.existingSecret, .auth.adminPassword))
      | fullname("keycloak") as $name | secret($name; "admin-password"), checksums("StatefulSet"; $name; "checksum/secrets")
    cause: the chart makes up Keycloak's admin password
    remedy: *existing-secret
    source: *bitnami-source

  - id: grafana-password
    charts: [grafana]
    hints: [grafana.github.io, grafana-community, ghcr.io/grafana]
    objects: grafana
    cause: the chart makes up Grafana's admin password
    remedy: set admin.existingSecret in the values
    source: https://github.com/grafana/helm-charts/blob/grafana-10.5.15/charts/grafana/templates/_helpers.tpl

  - id: prometheus-stack-password
    charts: [kube-prometheus-stack]
    versions: ">=79.0.0"
    objects: .grafana // {} | select(enabled(.enabled)) | grafana
    cause: the Grafana subchart makes up its admin password
    remedy: set grafana.admin.existingSecret in the values
    source: https://github.com/prometheus-community/helm-charts/pull/5679

  - id: harbor-secrets
    charts: [harbor]
    hints: [goharbor]
    versions: ">=1.12.0"
    objects: |
      fullname("harbor") as $name
      | [(select(unset(.core.existingSecret, .core.secret)) | "secret"),
         (select(unset(.core.existingXsrfSecret, .core.xsrfKey)) | "CSRF_KEY"),
         (select(unset(.core.secretName, .core.tokenKey)) | "tls.key", "tls.crt")] as $core
      | [select(unset(.jobservice.existingSecret, .jobservice.secret)) | "JOBSERVICE_SECRET"] as $jobs
      | [select(unset(.registry.existingSecret, .registry.secret)) | "REGISTRY_HTTP_SECRET"] as $registry
      | [select(unset(.registry.credentials | .existingSecret, .htpasswdString)) | "REGISTRY_HTPASSWD"] as $htpasswd
      | def sum($keys; $annotation): select($keys != []) | "checksum/\($annotation)";
        secret("\($name)-core"; $core[]), secret("\($name)-jobservice"; $jobs[]),
        secret("\($name)-registry"; $registry[]), secret("\($name)-registry-htpasswd"; $htpasswd[]),
        (select(.expose | (.type // "ingress") == "ingress" and enabled(.tls.enabled) and (.tls.certSource // "auto") == "auto")
        | secret("\($name)-ingress"; "ca.crt", "tls.crt", "tls.key")),
        checksums("Deployment"; "\($name)-core"; sum($core; "secret"), sum($jobs; "secret-jobservice")),
        checksums("Deployment"; "\($name)-jobservice"; sum($jobs; "secret"), sum($core; "secret-core")),
        checksums("Deployment"; "\($name)-registry"; sum($registry + $htpasswd; "secret"), sum($jobs; "secret-jobservice"), sum($core; "secret-core"))
    cause: the chart makes up Harbor's secrets and certificates, and salts the registry's password anew
    remedy: >-
      set core.existingSecret, core.existingXsrfSecret, core.secretName, jobservice.existingSecret, registry.existingSecret,
      registry.credentials.existingSecret and expose.tls.certSource in the values
    source: https://github.com/goharbor/harbor-helm/blob/70564d5/templates/registry/registry-secret.yaml

  - id: cilium-hubble-certificates
    charts: [cilium]
    versions: ">=1.12.0"
    objects: |
      select(enabled(.agent) and (.hubble | enabled(.enabled) and enabled(.tls.enabled) and enabled(.tls.auto.enabled) and (.tls.auto.method // "helm") == "helm"))
      | unset(.tls.ca.cert, .hubble.tls.ca.cert) as $ca
      | (select($ca) | secret("cilium-ca"; "ca.crt", "ca.key")),
        secret("hubble-server-certs", (select(.hubble.relay.enabled) | "hubble-relay-client-certs"); "tls.crt", "tls.key", (select($ca) | "ca.crt"))
    cause: the chart makes new Hubble certificates
    remedy: set hubble.tls.auto.method to cronJob or certmanager in the values
    source: https://github.com/cilium/cilium/blob/02515d1e/install/kubernetes/cilium/templates/hubble/tls-helm/server-secret.yaml

  - id: aws-load-balancer-certificates
    charts: [aws-load-balancer-controller]
    versions: ">=1.4.0"
    objects: |
      select(unset(.enableCertManager) and unset(.webhookTLS.cert))
      | (given(.nameOverride) // "aws-load-balancer" | .[:42] | rtrimstr("-")) as $prefix
      | secret("\($prefix)-tls"; "ca.crt", "tls.crt", "tls.key"),
        webhooks("Mutating"; "\($prefix)-webhook"; {name: "mpod.elbv2.k8s.aws", clientConfig: random("caBundle")}),
        webhooks("Validating"; "\($prefix)-webhook"; {name: "vtargetgroupbinding.elbv2.k8s.aws", clientConfig: random("caBundle")})
    cause: the chart makes a new CA and certificate for the load balancer controller's webhooks
    remedy: set enableCertManager to true in the values
    source: https://github.com/aws/eks-charts/blob/5239609/stable/aws-load-balancer-controller/templates/_helpers.tpl

  - id: linkerd-certificates
    charts: [linkerd-control-plane]
    objects: |
      . as $values
      | [["proxyInjector", "proxy-injector", "Mutating", "proxy-injector"], ["profileValidator", "sp-validator", "Validating", "destination"], ["policyValidator", "policy-validator", "Validating", "destination"]]
      | map(select($values[.[0]] | unset(.externalSecret, .crtPEM)))
      | (.[] as [$key, $name, $type] | $values
        | secret("linkerd-\($name)-k8s-tls"; "tls.crt", "tls.key"),
          (select(.[$key] | unset(.caBundle, .injectCaFrom, .injectCaFromSecret))
          | webhooks($type; "linkerd-\($name)-webhook-config"; {name: "linkerd-\($name).linkerd.io", clientConfig: random("caBundle")}))),
        ((map(.[3]) | unique[]) as $name | $values | checksums("Deployment"; "linkerd-\($name)"; "checksum/config"))
    cause: the chart makes new certificates for Linkerd's webhooks
    remedy: set externalSecret and injectCaFrom under proxyInjector, profileValidator and policyValidator in the values
    source: https://github.com/linkerd/linkerd2/blob/b24cd4059/charts/linkerd-control-plane/templates/destination-rbac.yaml

  - id: linkerd-heartbeat
    charts: [linkerd-control-plane]
    objects: 'select(unset(.disableHeartBeat, .heartbeatSchedule)) | {apiVersion: "batch/v1", kind: "CronJob", metadata: metadata("linkerd-heartbeat"), spec: random("schedule")}'
    cause: the chart takes the heartbeat's schedule from the clock
    remedy: set heartbeatSchedule or disableHeartBeat in the values
    source: https://github.com/linkerd/linkerd2/blob/b24cd4059/charts/linkerd-control-plane/templates/heartbeat.yaml

  - id: linkerd-viz-certificates
    charts: [linkerd-viz]
    objects: |
      def made(f): select(f | unset(.externalSecret, .crtPEM));
      def bundled(f): select(f | unset(.caBundle, .injectCaFrom, .injectCaFromSecret));
      (made(.tap) | secret("tap-k8s-tls"; "tls.crt", "tls.key"), checksums("Deployment"; "tap"; "checksum/config"),
        (bundled(.tap) | apiservice("v1alpha1.tap.linkerd.io") + {spec: random("caBundle")})),
      (made(.tapInjector) | secret("tap-injector-k8s-tls"; "tls.crt", "tls.key"), checksums("Deployment"; "tap-injector"; "checksum/config"),
        (bundled(.tapInjector) | webhooks("Mutating"; "linkerd-tap-injector-webhook-config"; {name: "tap-injector.linkerd.io", clientConfig: random("caBundle")})))
    cause: the chart makes new certificates for Linkerd's tap
    remedy: set externalSecret and injectCaFrom under tap and tapInjector in the values
    source: https://github.com/linkerd/linkerd2/blob/b24cd4059/viz/charts/linkerd-viz/templates/tap-rbac.yaml

  - id: jupyterhub-secrets
    charts: [jupyterhub]
    versions: ">=1.0.0"
    objects: |
      (if has("fullnameOverride") and .fullnameOverride == null then fullname("jupyterhub") else .fullnameOverride end | given(.) + "-" // "") as $prefix
      | unset(.hub.config.ConfigurableHTTPProxy.auth_token, .proxy.secretToken) as $token
      | secret("\($prefix)hub";
          (select($token) | "hub.config.ConfigurableHTTPProxy.auth_token"),
          (select(unset(.hub.config.JupyterHub.cookie_secret, .hub.cookieSecret)) | "hub.config.JupyterHub.cookie_secret"),
          (select(unset(.hub.config.CryptKeeper.keys)) | "hub.config.CryptKeeper.keys")) as $secret
      | $secret, checksums("Deployment"; "\($prefix)hub"; "checksum/secret"), (select($token) | checksums("Deployment"; "\($prefix)proxy"; "checksum/auth-token"))
    cause: the chart makes up JupyterHub's token, cookie secret and keys
    remedy: set ConfigurableHTTPProxy.auth_token, JupyterHub.cookie_secret and CryptKeeper.keys under hub.config in the values
    source: https://github.com/jupyterhub/zero-to-jupyterhub-k8s/blob/main/jupyterhub/templates/hub/_helpers-passwords.tpl

# Objects that an API server accepts. The tests and the oracle break them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app.kubernetes.io/name: web}
  annotations: {example.com/owner: shop}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main
        image: registry.example.com/web:1.0
        imagePullPolicy: IfNotPresent
        ports:
        - {name: http, containerPort: 8080, protocol: TCP}
        env:
        - {name: MODE, value: live}
        - name: POD
          valueFrom:
            fieldRef: {fieldPath: metadata.name}
        - name: TOKEN
          valueFrom:
            secretKeyRef: {name: login, key: token}
        - name: CPUS
          valueFrom:
            resourceFieldRef: {resource: limits.cpu}
        envFrom:
        - configMapRef: {name: settings}
        resources:
          requests: {cpu: 100m, memory: 64Mi}
          limits: {memory: 128Mi}
        volumeMounts:
        - {name: settings, mountPath: /etc/web, subPath: web.conf}
        - {name: data, mountPath: /data}
        livenessProbe:
          httpGet: {path: /health, port: http, scheme: HTTP}
          periodSeconds: 10
          successThreshold: 1
        readinessProbe:
          tcpSocket: {port: 8080}
          failureThreshold: 3
        lifecycle:
          preStop:
            exec:
              command: [sleep]
        securityContext: {allowPrivilegeEscalation: false, runAsGroup: 1000}
      serviceAccountName: web
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/os: linux}
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets:
      - {name: registry}
      hostAliases:
      - ip: 192.0.2.1
        hostnames: [db.example.com]
      tolerations:
      - {key: pool, operator: Equal, value: web, effect: NoExecute, tolerationSeconds: 60}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: web}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [web]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchExpressions:
                - {key: app, operator: Exists}
      initContainers:
      - {name: setup, image: 'registry.example.com/setup:1.0'}
      volumes:
      - name: settings
        configMap:
          name: settings
          defaultMode: 420
          items:
          - {key: web.conf, path: web.conf}
      - name: data
        persistentVolumeClaim: {claimName: data}
      - name: certs
        secret: {secretName: certs}
      - name: logs
        hostPath: {path: /var/log, type: Directory}
      - name: token
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - name: share
        nfs: {server: nfs.example.com, path: /share}
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 600
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main
        image: registry.example.com/web:1.0
        volumeMounts:
        - {name: data, mountPath: /data}
  serviceName: web
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      volumeMode: Filesystem
      storageClassName: fast
      resources:
        requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main
        image: registry.example.com/web:1.0
        ports:
        - {containerPort: 9100, hostPort: 9100}
      hostNetwork: true
      restartPolicy: Always
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      containers:
      - {name: main, image: 'registry.example.com/web:1.0'}
      restartPolicy: Never
  backoffLimit: 3
  completions: 2
  parallelism: 1
  completionMode: Indexed
  activeDeadlineSeconds: 60
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        containerName: main
        operator: In
        values: [2]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0 3 * * *
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - {name: main, image: 'registry.example.com/web:1.0'}
          restartPolicy: Never
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  ipFamilyPolicy: SingleStack
  loadBalancerSourceRanges: [192.0.2.0/24]
  selector: {app: web}
  ports:
  - {name: http, port: 80, targetPort: http, protocol: TCP}
  - {name: metrics, port: 9090, targetPort: 9090, appProtocol: http}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  tls:
  - hosts: [web.example.com]
    secretName: web-tls
  rules:
  - host: web.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: web
            port: {number: 80}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector:
    matchLabels: {app: web}
  policyTypes: [Ingress, Egress]
  ingress:
  - from:
    - namespaceSelector:
        matchLabels: {team: shop}
    ports:
    - {port: 80, protocol: TCP}
  egress:
  - to:
    - ipBlock:
        cidr: 192.0.2.0/24
        except: [192.0.2.1/32]
    ports:
    - {port: 8000, endPort: 9000}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: web}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 300
      policies:
      - {type: Pods, value: 1, periodSeconds: 60}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  storageClassName: fast
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {web.conf: live}
binaryData: {logo.png: d2Vi}
---
apiVersion: v1
kind: Secret
metadata: {name: certs}
type: kubernetes.io/tls
data: {tls.crt: d2Vi, tls.key: d2Vi}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: 'system:reader'}
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: ServiceAccount, name: web, namespace: shop}
- {kind: Group, name: devs, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
preemptionPolicy: Never
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: web}
spec:
  hard: {requests.cpu: '2', pods: '10'}
  scopes: [NotTerminating]
---
apiVersion: v1
kind: LimitRange
metadata: {name: web}
spec:
  limits:
  - type: Container
    min: {memory: 16Mi}
    defaultRequest: {memory: 64Mi}
    default: {memory: 128Mi}
    max: {memory: 1Gi}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: web}
webhooks:
- name: check.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 5
  clientConfig:
    service: {name: web, namespace: shop, path: /check}
  rules:
  - apiGroups: [example.com]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [things]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              tags:
                type: array
                items: {type: string}
---
apiVersion: v1
kind: Pod
metadata: {generateName: debug-, labels: {app: debug}}
spec:
  restartPolicy: Never
  shareProcessNamespace: true
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.com], options: [{name: ndots, value: "2"}]}
  securityContext: {sysctls: [{name: net.ipv4.ip_local_port_range, value: 1024 65535}], supplementalGroups: [10]}
  initContainers:
  - {name: proxy, image: proxy, restartPolicy: Always, startupProbe: {grpc: {port: 9000}}}
  containers:
  - name: main
    image: debug
    terminationMessagePolicy: FallbackToLogsOnError
    resources: {limits: {cpu: 1, example.com/gpu: 1, ephemeral-storage: 1Gi}}
    securityContext: {privileged: true, appArmorProfile: {type: Localhost, localhostProfile: debug}}
    volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}, {name: share, mountPath: /share}]
  volumes:
  - {name: host, hostPath: {path: /var, type: Directory}}
  - {name: share, nfs: {server: nfs.example.com, path: /share}}
  - name: scratch
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
  - {name: facts, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
  template:
    metadata: {labels: {app: web}, annotations: {example.com/owner: shop}}
    spec: {serviceAccount: web, containers: [{name: main, image: web}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  selector: {app: web}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web}]}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, finalizers: [example.com/keep]}
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Service
metadata: {name: peers}
spec: {clusterIP: None, ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4, IPv6], selector: {app: db}}
---
apiVersion: v1
kind: Service
metadata: {name: door}
spec:
  type: NodePort
  externalIPs: [192.0.2.7]
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ports: [{name: dns, port: 53, protocol: UDP, nodePort: 30053}, {name: web, port: 80, appProtocol: http}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: legacy}
subsets: [{addresses: [{ip: 192.0.2.9}], ports: [{name: http, port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: legacy-1, labels: {kubernetes.io/service-name: legacy}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.9], hostname: one}]
ports: [{name: http, port: 80, protocol: TCP}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 80, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "shop:read"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: read}
subjects: [{kind: ServiceAccount, name: web}, {kind: Group, name: shop}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec:
  controller: example.com/edge
  parameters: {apiGroup: example.com, kind: Edge, name: main, scope: Namespace, namespace: edge}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {memory: 64Mi}}
scheduling: {nodeSelector: {pool: sandbox}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: true, fsGroupPolicy: File, volumeLifecycleModes: [Persistent], tokenRequests: [{audience: disk}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {leaseDurationSeconds: 15}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: batch}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 5, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: batch}
spec:
  matchingPrecedence: 900
  priorityLevelConfiguration: {name: batch}
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects: [{kind: Group, group: {name: batch}}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: shop, name: metrics, port: 443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
- name: inject.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  clientConfig: {service: {namespace: shop, name: inject, path: /mutate}}
  matchConditions: [{name: named, expression: has(object.metadata.name)}]
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  variables: [{name: most, expression: int(params.data.most)}]
  validations: [{expression: object.spec.replicas <= variables.most, message: too many, reason: Invalid}]
  auditAnnotations: [{key: replicas, valueExpression: string(object.spec.replicas)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec:
  policyName: few-replicas
  validationActions: [Deny, Audit]
  paramRef: {name: limits, namespace: shop, parameterNotFoundAction: Deny}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec: {selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec:
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 1}}]}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    additionalPrinterColumns: [{name: Colour, type: string, jsonPath: .spec.colour}]
    schema:
      openAPIV3Schema:
        type: object
        description: A widget.
        required: [spec]
        properties:
          status: {type: object, required: [replicas], properties: {replicas: {type: integer}}}
          spec:
            type: object
            required: [colour, size]
            x-kubernetes-validations:
            - {rule: "!has(self.replicas) || self.replicas <= self.size", message: replicas may not exceed size}
            - {rule: self.colour == oldSelf.colour, message: colour is immutable}
            properties:
              colour: {type: string, enum: [Red, Green, Blue], description: Its colour.}
              size: {type: integer, minimum: 1, maximum: 10, default: 5}
              replicas: {type: integer}
              ratio: {type: number, multipleOf: 0.5}
              code: {type: string, pattern: "^[a-z]+$", minLength: 2, maxLength: 8}
              since: {type: string, format: date-time}
              note: {type: string, nullable: true}
              surge: {x-kubernetes-int-or-string: true}
              tags: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
              weights: {type: object, maxProperties: 3, additionalProperties: {type: integer, minimum: 0}}
              source:
                type: object
                oneOf: [{required: [url]}, {required: [path]}]
                properties: {url: {type: string}, path: {type: string}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              ports:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  x-kubernetes-validations: [{rule: self.port != 22, fieldPath: .port, reason: FieldValueForbidden}]
                  properties: {name: {type: string, maxLength: 15}, port: {type: integer, format: int32, default: 80}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: one, labels: {app: web}}
spec:
  colour: Red
  replicas: 2
  ratio: 1.5
  code: abc
  since: "2026-01-02T03:04:05Z"
  note: null
  surge: 25%
  tags: [a, b]
  weights: {example.com/a: 1}
  source: {url: "https://example.com"}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, labels: {app: web}}}
  ports: [{name: http}, {name: admin, port: 9000}]
status: {}

# The kinds whose deletion destroys data. The fields are documented in stateful.go.
- kinds: [Namespace]
  holds: everything in it
- kinds: [PersistentVolumeClaim]
  holds: its volume
- kinds: [PersistentVolume]
  holds: its volume
  if: {/spec/persistentVolumeReclaimPolicy: [Delete, Recycle]}
- kinds: [apps/StatefulSet]
  holds: the volumes of its pods
  if: {/spec/persistentVolumeClaimRetentionPolicy/whenDeleted: [Delete]}
- kinds: [apiextensions.k8s.io/CustomResourceDefinition]
  holds: every object of its kind
- kinds:
    - acid.zalan.do/postgresql
    - clickhouse.altinity.com/ClickHouseInstallation
    - postgres-operator.crunchydata.com/PostgresCluster
    - postgresql.cnpg.io/Cluster
    - rabbitmq.com/RabbitmqCluster
  holds: its database
- kinds: [elasticsearch.k8s.elastic.co/Elasticsearch]
  holds: its database
  unless: {/spec/volumeClaimDeletePolicy: [DeleteOnScaledownOnly]}
- kinds: [postgresql.cnpg.io/Database]
  holds: its database
  if: {/spec/databaseReclaimPolicy: [delete]}
- kinds: [k8s.mariadb.com/Database]
  holds: its database
  unless: {/spec/cleanupPolicy: [Skip]}
- kinds: [kafka.strimzi.io/KafkaTopic, rabbitmq.com/Queue, rabbitmq.com/Vhost]
  holds: its messages
  unless: {/spec/deletionPolicy: [retain]}
- kinds: [ceph.rook.io/CephCluster, ceph.rook.io/CephBlockPool, longhorn.io/Volume, cdi.kubevirt.io/DataVolume]
  holds: its storage
- kinds: [ceph.rook.io/CephFilesystem, ceph.rook.io/CephObjectStore]
  holds: its storage
  unless: {/spec/preserveFilesystemOnDelete: ["true"], /spec/preservePoolsOnDelete: ["true"]}
- kinds: [objectbucket.io/ObjectBucketClaim]
  holds: its bucket
- kinds: [cluster.x-k8s.io/Cluster, hive.openshift.io/ClusterDeployment, hypershift.openshift.io/HostedCluster]
  holds: its cluster
  unless: {/spec/preserveOnDelete: ["true"]}
# Crossplane's providers.
- kinds:
    - "s3.aws.*.io/Bucket"
    - "rds.aws.*.io/Instance"
    - "rds.aws.*.io/Cluster"
    - "dynamodb.aws.*.io/Table"
    - "efs.aws.*.io/FileSystem"
    - "kms.aws.*.io/Key"
    - "storage.gcp.*.io/Bucket"
    - "sql.gcp.*.io/DatabaseInstance"
    - "sql.gcp.*.io/Database"
    - "storage.azure.*.io/Account"
    - "dbforpostgresql.azure.*.io/FlexibleServer"
    - "azure.*.io/ResourceGroup"
  holds: its cloud resource
  unless: {/spec/deletionPolicy: [Orphan]}
# AWS Controllers for Kubernetes, Config Connector and Azure Service Operator.
- kinds:
    - s3.services.k8s.aws/Bucket
    - rds.services.k8s.aws/DBInstance
    - rds.services.k8s.aws/DBCluster
    - dynamodb.services.k8s.aws/Table
    - storage.cnrm.cloud.google.com/StorageBucket
    - sql.cnrm.cloud.google.com/SQLInstance
    - sql.cnrm.cloud.google.com/SQLDatabase
    - bigquery.cnrm.cloud.google.com/BigQueryDataset
    - storage.azure.com/StorageAccount
    - dbforpostgresql.azure.com/FlexibleServer
    - resources.azure.com/ResourceGroup
  holds: its cloud resource
  unless:
    /metadata/annotations/services.k8s.aws~1deletion-policy: [retain]
    /metadata/annotations/cnrm.cloud.google.com~1deletion-policy: [abandon]
    /metadata/annotations/serviceoperator.azure.com~1reconcile-policy: [skip, detach-on-delete]

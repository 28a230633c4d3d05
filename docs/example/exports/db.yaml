# What kubectl get -n db deployment/db -o yaml --show-managed-fields prints, cut to the fields that matter here.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
  namespace: db
  uid: 6f1c2d3e-0000-4000-8000-000000000001
  resourceVersion: "4711"
  annotations:
    argocd.argoproj.io/tracking-id: db:apps/Deployment:db/db
  managedFields:
    - manager: kubectl-edit
      operation: Update
      apiVersion: apps/v1
      time: "2026-03-02T03:14:00Z"
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"db"}:
                  f:image: {}
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
        - name: db
          image: registry.example.com/db:16.4
          imagePullPolicy: Always
          volumeMounts:
            - name: orders
              mountPath: /data
      volumes:
        - name: orders
          persistentVolumeClaim:
            claimName: orders

apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
spec:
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
          image: registry.example.com/db:latest
          volumeMounts:
            - name: orders
              mountPath: /data
      volumes:
        - name: orders
          persistentVolumeClaim:
            claimName: orders

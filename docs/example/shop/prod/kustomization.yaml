resources:
  - ../base
  - autoscaler.yaml

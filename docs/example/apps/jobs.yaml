apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: jobs
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/org/gitops.git
    targetRevision: main
    path: jobs
    directory:
      recurse: false
  destination:
    server: https://kubernetes.default.svc
    namespace: jobs
  syncPolicy:
    automated:
      selfHeal: true
    syncOptions:
      - CreateNamespace=true

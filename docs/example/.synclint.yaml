version: 1
# This folder stands for a repository of its own.
root: true
repository:
  urls: [https://git.example.com/org/gitops.git]
argocd:
  version: "3.5"
  cm: {}
  params: {}
policies: [policies]

# Field managers that are known by name, for synclint diff --live. The first entry that fits decides.
#
#   names:       globs of the manager's name
#   subresource: the entry fits only a write through this subresource
#   role:        argocd, person, deployer (another tool that applies manifests) or autoscaler
#   title:       what to call it in a sentence
- {names: [argocd-controller, argocd-application-controller], role: argocd, title: Argo CD}
- {names: [argocd-server], role: person, title: "Argo CD's UI, CLI or API"}
- {names: [kubectl, "kubectl-*", kubectl.exe], role: person, title: kubectl}
- {names: [oc, oc.exe], role: person, title: oc}
- {names: [k9s, k9s.exe], role: person, title: k9s}
# A client that names no manager is recorded by the first word of its user agent.
- {names: [Mozilla], role: person, title: a web console}
- {names: [helm, helm.exe], role: deployer, title: Helm}
- {names: [kustomize-controller, helm-controller], role: deployer, title: Flux}
- {names: [Terraform, "terraform-provider-*"], role: deployer, title: Terraform}
- {names: [kube-controller-manager, k3s], subresource: scale, role: autoscaler, title: a HorizontalPodAutoscaler}
- {names: [keda], subresource: scale, role: autoscaler, title: KEDA}

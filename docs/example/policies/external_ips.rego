# METADATA
# title: A Service must not set externalIPs.
# description: |
#   Whoever can set `externalIPs` can take over the cluster's traffic to any address. Use a Service of type
#   LoadBalancer, or a Gateway.
# custom:
#   id: external-ips
#   severity: error
package policies.external_ips

report contains result if {
	some service in input.application.objects
	service.group == ""
	service.kind == "Service"
	service.body.spec.externalIPs[_]

	result := {
		"object": service.id,
		"field": ["spec", "externalIPs"],
		"message": sprintf("Service/%s of {apps} sets externalIPs", [service.name]),
		"remedy": "delete externalIPs, and use type: LoadBalancer",
	}
}

package policies.external_ips_test

import data.policies.external_ips

with_service(spec) := {"application": {"objects": [{
	"id": 1,
	"group": "",
	"kind": "Service",
	"name": "web",
	"body": {"spec": spec},
}]}}

test_reports_external_ips if {
	results := external_ips.report with input as with_service({"externalIPs": ["192.0.2.1", "192.0.2.2"]})
	[result.field | some result in results] == [["spec", "externalIPs"]]
}

test_allows_other_services if {
	external_ips.report == set() with input as with_service({"type": "LoadBalancer"})
	external_ips.report == set() with input as with_service({"externalIPs": []})
}

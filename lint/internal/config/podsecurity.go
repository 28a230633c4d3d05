package config

import "fmt"

// PodSecurity is the defaults and exemptions in an API server's PodSecurityConfiguration.
type PodSecurity struct {
	Enforce              string   `json:"enforce" enum:"privileged,baseline,restricted" doc:"Level that is enforced in a namespace without that label."`
	EnforceVersion       string   `json:"enforceVersion" doc:"Version of that level, such as v1.33. The default is latest."`
	Warn                 string   `json:"warn" enum:"privileged,baseline,restricted" doc:"Level that gives a warning in a namespace without that label."`
	Audit                string   `json:"audit" enum:"privileged,baseline,restricted" doc:"Level that is audited in a namespace without that label."`
	ExemptNamespaces     []string `json:"exemptNamespaces" doc:"Namespaces that are not checked, whatever their labels."`
	ExemptRuntimeClasses []string `json:"exemptRuntimeClasses" doc:"Runtime classes whose pods are not checked."`
}

// String lets a digest go by the values, and not by the address.
func (p *PodSecurity) String() string { return fmt.Sprintf("%q", *p) }

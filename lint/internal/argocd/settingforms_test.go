package argocd

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestAnEncryptedSettingIsUnknown(t *testing.T) {
	found, _ := SettingsIn(manifest.Object{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": manifest.Map{"name": MainConfigMap},
		"data": manifest.Map{"resource.exclusions": "ENC[AES256_GCM,data:AAAA,type:str]", "url": "https://cd.example"},
	})
	if len(found.Entries) != 1 || found.Entries[0].Key != "url" || found.ConfigMaps != nil {
		t.Errorf("got %+v, want only url, and no ConfigMap that shows the defaults", found)
	}
}

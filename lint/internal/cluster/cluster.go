package cluster
import ("github.com/synclint/synclint/lint/internal/fleet";"github.com/synclint/synclint/lint/internal/config")
type Clusters struct{}
func New(*fleet.Fleet, *config.Config) *Clusters {return nil}

package derive

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
)

const dataDirectory = "lint/internal/catalogue/data"

// Run is the generator's command line, without the program's name. Usage goes to stderr.
func Run(args []string, stderr io.Writer) error {
	if len(args) > 0 && args[0] == "health" {
		return runHealth(args[1:], stderr)
	}
	var request Request
	flags := flag.NewFlagSet("generate", flag.ContinueOnError)
	flags.SetOutput(stderr)
	directory := flags.String("data", dataDirectory, "the `directory` to update")
	flags.Func("product", "the product's `name` in products.yaml", func(name string) error {
		products := catalogue.Products()
		at := slices.IndexFunc(products, func(p catalogue.Product) bool { return p.Name == name })
		if at < 0 {
			return errors.New("add it to products.yaml first")
		}
		request.Product = products[at]
		return nil
	})
	flags.Func("version", "the `version` of the release", setVersion(&request.Version))
	flags.Func("recent", "the oldest `version` that counts as recent from now on", setVersion(&request.RecentFrom))
	flags.BoolVar(&request.Approximate, "approximate", false, "the files come from near the release, not from its tag")
	flags.Func("experimental", "a `path` of CRDs that add kinds and fields, but change no default", func(path string) error {
		request.Experimental = append(request.Experimental, path)
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	request.Paths = flags.Args()
	if request.Product.Name == "" || request.Version == nil || len(request.Paths) == 0 {
		return errors.New("usage: generate -product NAME -version X.Y.Z [flags] PATH [PATH]")
	}
	return Add(*directory, request)
}

func runHealth(args []string, stderr io.Writer) error {
	var request HealthRequest
	flags := flag.NewFlagSet("generate health", flag.ContinueOnError)
	flags.SetOutput(stderr)
	directory := flags.String("data", dataDirectory, "the `directory` to update")
	flags.Func("version", "the `version` of Argo CD", setVersion(&request.Version))
	engine := flags.String("engine", "", "a `checkout` of gitops-engine, for an Argo CD that does not hold it")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if request.Version == nil || flags.NArg() != 1 {
		return errors.New("usage: generate health -version X.Y [-engine CHECKOUT] CHECKOUT")
	}
	request.ArgoCD = flags.Arg(0)
	request.Engine = cmp.Or(*engine, filepath.Join(request.ArgoCD, "gitops-engine"))
	return AddHealth(*directory, request)
}

func setVersion(target **semver.Version) func(string) error {
	return func(text string) (err error) {
		if *target, err = semver.NewVersion(text); err == nil && (*target).Prerelease()+(*target).Metadata() != "" {
			return fmt.Errorf("%s is not a final release", text)
		}
		return err
	}
}

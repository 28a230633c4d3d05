//go:build tools

// Command oracle compares the verdicts of package apiserver with those of a real API server, which it starts on
// loopback. It needs etcd and kube-apiserver on PATH, and exits with 1 if a verdict differs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func main() {
	seed := flag.Uint64("seed", 1, "seed of the random faults")
	count := flag.Int("n", 5000, "how many broken objects to try, after the objects as they are")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: oracle [-seed N] [-n N] FILE...\nEach file is a stream of objects in YAML or JSON.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	agrees, err := run(flag.Args(), *seed, *count)
	if err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(2)
	}
	if !agrees {
		os.Exit(1)
	}
}

func run(files []string, seed uint64, count int) (agrees bool, err error) {
	objects, err := read(files)
	if err != nil {
		return false, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer stop()
	cluster, err := startCluster(ctx)
	if err != nil {
		return false, err
	}
	defer cluster.stop()
	fmt.Println("kube-apiserver", cluster.version)

	judge := newJudge(cluster)
	if err := judge.install(ctx, objects); err != nil {
		return false, err
	}
	var asTheyAre, broken tally
	var valid []manifest.Object
	for _, object := range objects {
		result, err := judge.compare(ctx, object, "as it is")
		if err != nil {
			return false, err
		}
		asTheyAre[result]++
		if result == bothAccept {
			valid = append(valid, object)
		}
	}
	fmt.Println("as they are:", asTheyAre)
	if len(valid) == 0 {
		return false, errors.New("no object is valid")
	}
	breaker := newBreaker(seed, valid)
	for range count {
		object, fault := breaker.next()
		result, err := judge.compare(ctx, object, fault)
		if err != nil {
			return false, err
		}
		broken[result]++
	}
	fmt.Printf("broken from seed %d: %s\n", seed, broken)
	return asTheyAre.agrees() && broken.agrees(), nil
}

// read returns the distinct objects of some files.
func read(files []string) ([]manifest.Object, error) {
	var objects []manifest.Object
	seen := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, document := range manifest.Split(text) {
			object, err := manifest.ParseMap(document.Text)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", file, document.Line, err)
			}
			if key := string(manifest.JSON(object)); len(object) > 0 && !seen[key] {
				seen[key] = true
				objects = append(objects, object)
			}
		}
	}
	return objects, nil
}

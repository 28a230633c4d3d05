//go:build tools

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// outcome is how the two verdicts on one object compare.
type outcome int

const (
	bothAccept outcome = iota
	bothRefuse
	missed
	falseAlarm
	// doubtedAlarm is a refusal under a condition that does not hold on this server.
	doubtedAlarm
	// excused is a refusal that rests on a placeholder or on how this cluster is set up.
	excused
	notServed
)

type tally [notServed + 1]int

func (t tally) agrees() bool { return t[missed]+t[falseAlarm] == 0 }

func (t tally) String() string {
	return fmt.Sprintf("%d accepted and %d refused by both, %d missed, %d false alarms, %d doubted, %d excused, %d not served",
		t[bothAccept], t[bothRefuse], t[missed], t[falseAlarm], t[doubtedAlarm], t[excused], t[notServed])
}

// judge puts each object to the real server and to ours.
type judge struct {
	cluster *cluster
	ours    *apiserver.Server
	// schemas is by apiVersion and kind, and resources by apiVersion.
	schemas   map[[2]string]*apiserver.Schema
	resources map[string][]metav1.APIResource
}

func newJudge(c *cluster) *judge {
	return &judge{
		cluster:   c,
		ours:      apiserver.New(c.version),
		schemas:   map[[2]string]*apiserver.Schema{},
		resources: map[string][]metav1.APIResource{},
	}
}

// install gives both servers the CRDs that the other objects need. Of several for one kind, the first counts.
func (j *judge) install(ctx context.Context, objects []manifest.Object) error {
	needed := map[manifest.GroupKind]bool{}
	for _, object := range objects {
		needed[object.GroupKind()] = true
	}
	for _, crd := range objects {
		kind := manifest.GroupKind{Group: manifest.String(crd, "spec", "group"), Kind: manifest.String(crd, "spec", "names", "kind")}
		if crd.GroupKind() != manifest.CRD || !needed[kind] {
			continue
		}
		// The server would call a conversion webhook.
		crd = manifest.Remove(manifest.Remove(crd, "/spec/conversion"), "/metadata/resourceVersion")
		if j.post(ctx, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd, nil) != nil {
			continue // It is compared later, like any other object.
		}
		needed[kind] = false
		for _, version := range manifest.Maps(crd, "spec", "versions") {
			apiVersion := kind.Group + "/" + manifest.String(version, "name")
			j.schemas[[2]string{apiVersion, kind.Kind}] = j.ours.Schema(version)
			if version["served"] != true {
				continue
			}
			if err := j.awaitServed(ctx, apiVersion, kind.Kind); err != nil {
				return fmt.Errorf("%s is not served: %w", kind, err)
			}
		}
	}
	return nil
}

func (j *judge) awaitServed(ctx context.Context, apiVersion, kind string) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		delete(j.resources, apiVersion)
		_, served := j.resource(apiVersion, kind)
		return served, nil
	})
}

func (j *judge) resource(apiVersion, kind string) (metav1.APIResource, bool) {
	resources, asked := j.resources[apiVersion]
	if !asked {
		if list, err := j.cluster.client.ServerResourcesForGroupVersion(apiVersion); err == nil {
			resources = list.APIResources
		}
		j.resources[apiVersion] = resources
	}
	for _, resource := range resources {
		if resource.Kind == kind && !strings.Contains(resource.Name, "/") {
			return resource, true
		}
	}
	return metav1.APIResource{}, false
}

func (j *judge) post(ctx context.Context, path string, object manifest.Map, dryRun []string) error {
	request := j.cluster.client.RESTClient().Post().AbsPath(path).Param("fieldValidation", metav1.FieldValidationIgnore)
	for _, stage := range dryRun {
		request.Param("dryRun", stage)
	}
	return request.SetHeader("Content-Type", "application/json").Body(manifest.JSON(object)).Do(ctx).Error()
}

// compare prints a line unless the verdicts agree. The error is for a server that does not answer.
func (j *judge) compare(ctx context.Context, object manifest.Object, fault string) (outcome, error) {
	resource, served := j.resource(object.APIVersion(), object.Kind())
	if !served {
		return notServed, nil
	}
	path := "/apis/" + object.APIVersion()
	if object.GroupKind().Group == "" {
		path = "/api/" + object.APIVersion()
	}
	object = manifest.Remove(manifest.Remove(object, "/metadata/namespace"), "/metadata/resourceVersion")
	if resource.Namespaced {
		path += "/namespaces/default"
		object = manifest.Set(object, "/metadata/namespace", "default")
	}
	refusal := j.post(ctx, path+"/"+resource.Name, object, []string{metav1.DryRunAll})
	if _, isAnswer := errors.AsType[*apierrors.StatusError](refusal); refusal != nil && !isAnswer {
		return 0, refusal
	}
	refuses := refusal != nil && !apierrors.IsAlreadyExists(refusal)
	verdict := j.ours.Validate(apiserver.Request{Object: object, Schema: j.schemas[[2]string{object.APIVersion(), object.Kind()}]})
	show := func(what string, said any) {
		fmt.Printf("%s: %s %s, %s: %.400s\n", what, object.Kind(), object.Name(), fault, fmt.Sprintf("%+v", said))
	}
	switch {
	case refuses && len(verdict.Refusals) > 0:
		return bothRefuse, nil
	case refuses && (len(apiserver.Placeholders(object)) > 0 || restsOnSetup(refusal)):
		show("excused", refusal)
		return excused, nil
	case refuses:
		show("missed", refusal)
		return missed, nil
	case slices.ContainsFunc(verdict.Refusals, isCertain):
		show("false alarm", verdict.Refusals)
		return falseAlarm, nil
	case len(verdict.Refusals) > 0:
		show("doubted", verdict.Refusals)
		return doubtedAlarm, nil
	}
	return bothAccept, nil
}

func isCertain(refusal apiserver.Refusal) bool { return refusal.Condition.Kind == apiserver.Always }

// restsOnSetup reports whether a Service is refused for an address outside this cluster's range.
func restsOnSetup(refusal error) bool {
	return strings.Contains(refusal.Error(), "failed to allocate IP")
}

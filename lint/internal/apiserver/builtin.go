package apiserver

import (
	"context"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// allowPrivileged stands for --allow-privileged, which every distribution sets.
var allowPrivileged = sync.OnceFunc(func() { capabilities.Setup(true, 0) })

// strategyOf returns the server's logic for a built-in kind, or nil.
func strategyOf(object manifest.Object) rest.RESTCreateStrategy {
	if !scheme.Recognizes(kindOf(object)) {
		return nil
	}
	return strategies()[object.GroupKind().Group][object.Kind()]
}

// createBuiltIn does what the server's store does with a new object, up to the point of writing it.
func createBuiltIn(object manifest.Object, strategy rest.RESTCreateStrategy) (field.ErrorList, []misfit, error) {
	internal, misfits, ctx, err := receive(object, strategy)
	if err != nil {
		return nil, nil, err
	}
	strategy.PrepareForCreate(ctx, internal)
	return rest.ValidateCreate(ctx, internal, strategy), misfits, nil
}

// receive decodes the object of a request, and returns it with the request's context.
func receive(object manifest.Object, strategy rest.RESTCreateStrategy) (runtime.Object, []misfit, context.Context, error) {
	allowPrivileged()
	internal, misfits, err := decode(object)
	if err != nil {
		return nil, nil, nil, err
	}
	metadata, err := meta.Accessor(internal)
	if err != nil {
		return nil, nil, nil, err
	}
	fillMetadata(metadata, strategy.NamespaceScoped())
	return internal, misfits, requestContext(kindOf(object), metadata.GetNamespace()), nil
}

// fillMetadata sets what the server and its client set before validation. Nothing in it is random.
func fillMetadata(metadata metav1.Object, namespaced bool) {
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID("00000000-0000-4000-8000-000000000000")
	metadata.SetManagedFields(nil)
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	switch {
	case !namespaced:
		metadata.SetNamespace("")
	case metadata.GetNamespace() == "":
		metadata.SetNamespace(metav1.NamespaceDefault)
	}
}

// requestContext returns the context of a request by an administrator, whom no authorization check stops.
func requestContext(kind schema.GroupVersionKind, namespace string) context.Context {
	ctx := logr.NewContext(context.Background(), logr.Discard())
	ctx = request.WithNamespace(ctx, namespace)
	ctx = request.WithUser(ctx, &user.DefaultInfo{Groups: []string{user.SystemPrivilegedGroup}})
	return request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true,
		Verb:              "create",
		APIGroup:          kind.Group,
		APIVersion:        kind.Version,
		Namespace:         namespace,
	})
}

// strategy stands in for one of the server's whose package would link etcd's client. T is the internal type.
type strategy[T runtime.Object] struct {
	rest.DeclarativeValidation
	names.NameGenerator
	namespaced bool
	// prepare may be nil.
	prepare  func(T)
	validate func(T) field.ErrorList
	// config may be nil.
	config func() rest.DeclarativeValidationConfig
}

func namespaced[T runtime.Object](prepare func(T), validate func(T) field.ErrorList) *strategy[T] {
	made := clusterScoped(prepare, validate)
	made.namespaced = true
	return made
}

func clusterScoped[T runtime.Object](prepare func(T), validate func(T) field.ErrorList) *strategy[T] {
	return &strategy[T]{
		DeclarativeValidation: rest.DeclarativeValidation{Scheme: scheme},
		NameGenerator:         names.SimpleNameGenerator,
		prepare:               prepare,
		validate:              validate,
	}
}

func (s *strategy[T]) with(config func() rest.DeclarativeValidationConfig) *strategy[T] {
	s.config = config
	return s
}

func (s *strategy[T]) NamespaceScoped() bool { return s.namespaced }

func (s *strategy[T]) PrepareForCreate(_ context.Context, object runtime.Object) {
	if s.prepare != nil {
		s.prepare(object.(T))
	}
}

func (s *strategy[T]) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return s.validate(object.(T))
}

func (s *strategy[T]) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	if s.config == nil {
		return rest.DeclarativeValidationConfig{}
	}
	return s.config()
}

func (*strategy[T]) WarningsOnCreate(context.Context, runtime.Object) []string { return nil }

func (*strategy[T]) Canonicalize(runtime.Object) {}

func (*strategy[T]) ValidateUpdate(_ context.Context, object, old runtime.Object) field.ErrorList {
	return validateStandInUpdate(object, old)
}

func (*strategy[T]) PrepareForUpdate(context.Context, runtime.Object, runtime.Object) {}

func (*strategy[T]) WarningsOnUpdate(context.Context, runtime.Object, runtime.Object) []string {
	return nil
}

func (*strategy[T]) AllowCreateOnUpdate(context.Context) bool { return false }

func (*strategy[T]) AllowUnconditionalUpdate(context.Context) bool { return true }

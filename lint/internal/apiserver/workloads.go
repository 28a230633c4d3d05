package apiserver

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	jobutil "k8s.io/kubernetes/pkg/api/job"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/batch"
	batchvalidation "k8s.io/kubernetes/pkg/apis/batch/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/features"
)

func preparePod(pod *core.Pod) {
	pod.Status = core.PodStatus{}
	podutil.DropDisabledPodFields(pod, nil)
	podutil.DefaultPodLevelResources(pod)
}

func validatePod(pod *core.Pod) field.ErrorList {
	options := podutil.GetValidationOptionsFromPodSpecAndMeta(&pod.Spec, nil, &pod.ObjectMeta, nil)
	options.ResourceIsPod = true
	return corevalidation.ValidatePodCreate(pod, options)
}

func prepareReplicaSet(set *apps.ReplicaSet) {
	set.Status = apps.ReplicaSetStatus{}
	podutil.DropDisabledTemplateFields(&set.Spec.Template, nil)
}

func validateReplicaSet(set *apps.ReplicaSet) field.ErrorList {
	return appsvalidation.ValidateReplicaSet(set, podutil.GetValidationOptionsFromPodTemplate(&set.Spec.Template, nil))
}

func prepareController(controller *core.ReplicationController) {
	controller.Status = core.ReplicationControllerStatus{}
	podutil.DropDisabledTemplateFields(controller.Spec.Template, nil)
}

func validateController(controller *core.ReplicationController) field.ErrorList {
	options := podutil.GetValidationOptionsFromPodTemplate(controller.Spec.Template, nil)
	return corevalidation.ValidateReplicationController(controller, options)
}

// prepareJob gives a Job the selector and labels that the server generates, where the manifest has none of its own.
func prepareJob(job *batch.Job) {
	job.Status = batch.JobStatus{}
	jobutil.DropDisabledFields(&job.Spec, nil)
	podutil.DropDisabledTemplateFields(&job.Spec.Template, nil)
	if *job.Spec.ManualSelector {
		return
	}
	uid := string(job.UID)
	job.Spec.Template.Labels = labels.Merge(labels.Set{
		batch.JobNameLabel:             job.Name,
		batch.LegacyJobNameLabel:       job.Name,
		batch.ControllerUidLabel:       uid,
		batch.LegacyControllerUidLabel: uid,
	}, job.Spec.Template.Labels)
	if job.Spec.Selector == nil {
		job.Spec.Selector = &metav1.LabelSelector{}
	}
	job.Spec.Selector.MatchLabels = labels.Merge(labels.Set{batch.ControllerUidLabel: uid}, job.Spec.Selector.MatchLabels)
}

func validateJob(job *batch.Job) field.ErrorList {
	return batchvalidation.ValidateJobCreate(job, batchvalidation.JobValidationOptions{
		PodValidationOptions:  podutil.GetValidationOptionsFromPodTemplate(&job.Spec.Template, nil),
		RequirePrefixedLabels: true,
	})
}

func jobConfig() rest.DeclarativeValidationConfig { return configWith(features.WorkloadWithJob) }

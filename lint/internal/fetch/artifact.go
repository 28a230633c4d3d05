package fetch

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"

	"github.com/synclint/synclint/lint/internal/source"
)

const (
	helmConfigType      = "application/vnd.cncf.helm.config.v1+json"
	helmChartType       = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	legacyHelmChartType = "application/tar+gzip"
)

// registryChart downloads a chart from an OCI registry. It resolves to the version, if that is known.
func (f *Fetcher) registryChart(ctx context.Context, name, version string, stored source.Fetched) (source.Fetched, error) {
	return f.withRepository(ctx, name, func(ctx context.Context, repository *remote.Repository) (source.Fetched, error) {
		reference, err := resolveReference(ctx, repository, version)
		if err != nil {
			return source.Fetched{}, err
		}
		content, err := f.pull(ctx, repository, reference, stored)
		if err == nil && content.Format != source.ChartArchive {
			err = errors.New("the artifact is not a Helm chart; for plain manifests, write repoURL with oci:// and leave out chart")
		}
		if tagged := strings.ReplaceAll(reference, "_", "+"); isVersion(tagged) {
			content.Resolved = tagged
		}
		return content, err
	})
}

// artifact downloads an OCIRemote. It resolves to the manifest's digest.
func (f *Fetcher) artifact(ctx context.Context, name, version string, stored source.Fetched) (source.Fetched, error) {
	return f.withRepository(ctx, name, func(ctx context.Context, repository *remote.Repository) (source.Fetched, error) {
		reference := repository.Reference.Reference // The URL may end in a tag or digest.
		if version != "" || reference == "" {
			var err error
			if reference, err = resolveReference(ctx, repository, version); err != nil {
				return source.Fetched{}, err
			}
		}
		return f.pull(ctx, repository, reference, stored)
	})
}

func (f *Fetcher) pull(ctx context.Context, repository *remote.Repository, reference string, stored source.Fetched) (source.Fetched, error) {
	// A bare reference is completed to this repository, whatever it looks like.
	target := repository.Reference
	target.Reference = reference
	if target.ValidateReference() != nil {
		return source.Fetched{}, fmt.Errorf("%q is not a tag, a range or a digest", reference)
	}
	described, body, err := repository.FetchReference(ctx, reference)
	if errors.Is(err, errdef.ErrNotFound) && showsTags(ctx, repository) {
		return source.Fetched{}, absent("the registry has the repository, but no %s in it; check the version", reference)
	}
	if err != nil {
		return source.Fetched{}, err
	}
	text, err := readVerified(body, described, f.limit(maxManifestSize))
	if err != nil {
		return source.Fetched{}, fmt.Errorf("the manifest: %w", err)
	}
	var manifest oci.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return source.Fetched{}, fmt.Errorf("the manifest is damaged: %w", err)
	}
	layer, format, err := contentLayer(manifest)
	if err != nil {
		return source.Fetched{}, err
	}
	content := source.Fetched{Format: format, Resolved: described.Digest.String(), Data: stored.Data}
	if stored.Data != nil && (stored.Resolved == content.Resolved || digestOf(stored.Data) == layer.Digest.String()) {
		return content, nil
	}
	content.Data, err = f.layer(ctx, repository, layer, format)
	return content, err
}

// layer downloads a layer as a gzipped tar.
func (f *Fetcher) layer(ctx context.Context, repository *remote.Repository, layer oci.Descriptor, format source.Format) ([]byte, error) {
	limit := f.limit(source.MaxRepositorySize)
	if format == source.ChartArchive {
		limit = f.limit(source.MaxChartSize)
	}
	if err := layer.Digest.Validate(); err != nil {
		return nil, fmt.Errorf("the manifest is damaged: %w", err)
	}
	body, err := repository.Blobs().Fetch(ctx, layer)
	if err != nil {
		return nil, err
	}
	data, err := readVerified(body, layer, limit)
	if err != nil || layer.MediaType != oci.MediaTypeImageLayer {
		return data, err
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err = zipper.Write(data)
	err = errors.Join(err, zipper.Close())
	return zipped.Bytes(), err
}

// readVerified reads and closes body.
func readVerified(body io.ReadCloser, described oci.Descriptor, limit int64) ([]byte, error) {
	defer body.Close()
	if described.Size > limit {
		return nil, sizeError(limit)
	}
	data, err := io.ReadAll(&cappedReader{reader: body, limit: limit})
	if err != nil {
		return nil, err
	}
	if actual := described.Digest.Algorithm().FromBytes(data); actual != described.Digest {
		return nil, fmt.Errorf("the registry sent content with the digest %s in place of %s", actual, described.Digest)
	}
	return data, nil
}

// contentLayer picks the chart, or else the one archive that Argo CD requires an artifact to have.
func contentLayer(manifest oci.Manifest) (oci.Descriptor, source.Format, error) {
	var archives []oci.Descriptor
	var types []string
	for _, layer := range manifest.Layers {
		switch kind := layer.MediaType; {
		case kind == helmChartType, kind == legacyHelmChartType && manifest.Config.MediaType == helmConfigType:
			return layer, source.ChartArchive, nil
		case kind == oci.MediaTypeImageLayer, strings.HasSuffix(kind, "tar+gzip"), strings.HasSuffix(kind, "tar.gzip"):
			archives = append(archives, layer)
		}
		types = append(types, layer.MediaType)
	}
	if len(archives) != 1 {
		return oci.Descriptor{}, "", fmt.Errorf("the artifact must have a Helm chart or exactly one tar archive, but its layers are %q", types)
	}
	return archives[0], source.TreeArchive, nil
}

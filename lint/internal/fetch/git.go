package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/synclint/synclint/lint/internal/source"
)

// gitSession is one conversation with git-upload-pack. go-git's own transports are not used because they are
// configured through globals and cannot be cancelled while they connect.
type gitSession interface {
	// refs is what the server has advertised.
	refs() *packp.AdvRefs
	// exchange sends the session's one request, and returns the answer, which lasts until close.
	exchange(ctx context.Context, request []byte) (io.Reader, error)
	close()
}

var errLocalRepository = errors.New("a local path or file:// URL is never fetched; map the URL to a folder under \"sources\"")

// revision downloads a GitRemote. It resolves to the commit.
func (f *Fetcher) revision(ctx context.Context, address string, remote source.Remote, stored source.Fetched) (source.Fetched, error) {
	return retry(ctx, f.options, func(ctx context.Context) (source.Fetched, error) {
		session, err := f.connect(ctx, strings.TrimSpace(address))
		if err != nil {
			return source.Fetched{}, err
		}
		defer session.close()
		target, err := resolveRevision(session.refs(), cmp.Or(remote.Version, "HEAD"), remote.TagPrefix)
		if err != nil {
			return source.Fetched{}, err
		}
		if stored.Resolved != "" && strings.HasPrefix(stored.Resolved, target.commit) {
			return stored, nil
		}
		if target.want.IsZero() {
			return f.searchHistory(ctx, session, target.commit)
		}
		objects, err := f.pack(ctx, session, []plumbing.Hash{target.want}, true)
		if err == nil {
			return archiveCommit(ctx, objects, target.commit)
		}
		if _, tooLarge := errors.AsType[sizeError](err); target.advertised || tooLarge || ctx.Err() != nil {
			return source.Fetched{}, err
		}
		return f.searchAfterRefusal(ctx, address, target.commit, err)
	})
}

// searchAfterRefusal looks for a commit that the server would not hand out by its name after all.
func (f *Fetcher) searchAfterRefusal(ctx context.Context, address, commit string, refusal error) (source.Fetched, error) {
	session, err := f.connect(ctx, strings.TrimSpace(address))
	if err != nil {
		return source.Fetched{}, err
	}
	defer session.close()
	content, err := f.searchHistory(ctx, session, commit)
	// A server may have commits that no ref leads to, so only its own answer shows that one is absent.
	if _, answered := errors.AsType[*pktline.ErrorLine](refusal); isAbsent(err) && !answered {
		return source.Fetched{}, refusal
	}
	return content, err
}

func (f *Fetcher) connect(ctx context.Context, address string) (gitSession, error) {
	endpoint, err := transport.NewEndpoint(address)
	if err != nil {
		return nil, errBadURL
	}
	switch endpoint.Protocol {
	case "http", "https":
		return f.connectHTTP(ctx, address)
	case "ssh":
		return f.connectSSH(ctx, endpoint)
	case "file":
		return nil, errLocalRepository
	}
	return nil, fmt.Errorf("git is fetched over https, http or ssh, not %s; name a mirror under \"sources\"", endpoint.Protocol)
}

// searchHistory downloads all branches and tags to find a commit that no ref names. Argo CD finds a commit by its whole
// name under other refs too, such as those of pull requests.
func (f *Fetcher) searchHistory(ctx context.Context, session gitSession, commit string) (source.Fetched, error) {
	var tips []plumbing.Hash
	for name, hash := range session.refs().References {
		if ref := plumbing.ReferenceName(name); ref.IsBranch() || ref.IsTag() || len(commit) == fullHashLength {
			tips = append(tips, hash)
		}
	}
	if len(tips) == 0 {
		return source.Fetched{}, errEmptyRepository
	}
	objects, err := f.pack(ctx, session, tips, false)
	if err != nil {
		return source.Fetched{}, err
	}
	return archiveCommit(ctx, objects, commit)
}

var errEmptyRepository = absent("the repository is empty")

// readRefs decodes the advertisement with which a session starts.
func (f *Fetcher) readRefs(stream io.Reader) (*packp.AdvRefs, error) {
	refs, capped := packp.NewAdvRefs(), &cappedReader{reader: stream, limit: f.limit(maxRefsSize)}
	switch err := refs.Decode(capped); {
	case capped.failure != nil:
		return nil, capped.failure
	case errors.Is(err, packp.ErrEmptyAdvRefs), err == nil && refs.IsEmpty():
		return nil, errEmptyRepository
	case err != nil:
		return nil, fmt.Errorf("cannot read the repository's refs: %w", err)
	}
	return refs, nil
}

// pack downloads objects. They stay in memory, packed, so that no file in the clear can be left behind.
func (f *Fetcher) pack(ctx context.Context, session gitSession, wants []plumbing.Hash, shallow bool) (*filesystem.Storage, error) {
	offered := session.refs().Capabilities
	request := packp.NewUploadPackRequestFromCapabilities(offered)
	request.Wants = wants
	request.Capabilities.Delete(capability.ThinPack)
	// Setting fails only for a capability that needs a value.
	if offered.Supports(capability.NoProgress) {
		_ = request.Capabilities.Set(capability.NoProgress)
	}
	if shallow && offered.Supports(capability.Shallow) {
		_ = request.Capabilities.Set(capability.Shallow)
		request.Depth = packp.DepthCommits(1)
	}
	var encoded bytes.Buffer
	if err := errors.Join(request.UploadRequest.Encode(&encoded), pktline.NewEncoder(&encoded).EncodeString("done\n")); err != nil {
		return nil, err
	}
	stream, err := session.exchange(ctx, encoded.Bytes())
	if err != nil {
		return nil, err
	}
	capped := &cappedReader{reader: stream, limit: f.limit(maxPackSize)}
	objects, err := readPack(capped, request)
	if err != nil {
		return nil, fmt.Errorf("cannot download the repository: %w", cmp.Or(capped.failure, err))
	}
	return objects, nil
}

func readPack(stream io.Reader, request *packp.UploadPackRequest) (*filesystem.Storage, error) {
	response := packp.NewUploadPackResponse(request)
	if err := response.Decode(io.NopCloser(stream)); err != nil {
		return nil, err
	}
	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, response)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, response)
	}
	objects := filesystem.NewStorage(memfs.New(), cache.NewObjectLRUDefault())
	return objects, packfile.UpdateObjectStorage(objects, pack)
}

package engine

import (
	"crypto/sha256"
	"slices"

	"github.com/synclint/synclint/lint/internal/source"
)

// inputs is what a render read or looked for. Nearly all of it is in one or two trees, which its encoding names once.
type inputs []source.Input

type packedInputs struct {
	_         struct{} `cbor:",toarray"`
	Remote    source.Remote
	Questions []source.Question
	Paths     []string
}

// MarshalCBOR packs each run of inputs that have one Remote.
func (all inputs) MarshalCBOR() ([]byte, error) {
	var runs []packedInputs
	for _, input := range all {
		if len(runs) == 0 || runs[len(runs)-1].Remote != input.Remote {
			runs = append(runs, packedInputs{Remote: input.Remote})
		}
		run := &runs[len(runs)-1]
		run.Questions = append(run.Questions, input.Question)
		run.Paths = append(run.Paths, input.Path)
	}
	return encoding.Marshal(runs)
}

// UnmarshalCBOR is the inverse of MarshalCBOR.
func (all *inputs) UnmarshalCBOR(data []byte) error {
	var runs []packedInputs
	err := decoding.Unmarshal(data, &runs)
	*all = nil
	for _, run := range runs {
		*all = slices.Grow(*all, len(run.Paths))
		for i := range min(len(run.Questions), len(run.Paths)) {
			*all = append(*all, source.Input{Remote: run.Remote, Question: run.Questions[i], Path: run.Paths[i]})
		}
	}
	return err
}

// answers sums up what a workspace now says to them.
func (all inputs) answers(workspace *source.Workspace) source.Digest {
	sum := sha256.New()
	for _, input := range all {
		answer := workspace.Answer(input)
		sum.Write(answer[:])
	}
	return source.Digest(sum.Sum(nil))
}

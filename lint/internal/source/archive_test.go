package source

import (
	"archive/tar"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestChartLosesItsTopDirectory(t *testing.T) {
	tree, err := UnpackChart(files{"./demo/Chart.yaml": "chart", `demo\templates\a.yaml`: "a", "stray": ""}.archive(t))
	must(t, err)
	expectPaths(t, tree, "Chart.yaml", "templates/a.yaml")
}

func TestEntriesThatEscape(t *testing.T) {
	for _, name := range []string{"../x", "demo/../../x", "/etc/x", `demo\..\..\x`} {
		for _, content := range []string{"text", linkTo + "target"} {
			archive := files{name: content}.archive(t)
			_, chartErr := UnpackChart(archive)
			_, repositoryErr := UnpackRepository(archive)
			if !strings.Contains(fmt.Sprint(chartErr), "outside") || !strings.Contains(fmt.Sprint(repositoryErr), "outside") {
				t.Errorf("%s: errors %v and %v", name, chartErr, repositoryErr)
			}
		}
	}
}

func TestEntryBelowALinkIsNotReachedThroughIt(t *testing.T) {
	tree, err := UnpackRepository(files{"link": linkTo + "..", "link/x": "planted"}.archive(t))
	must(t, err)
	if _, err := tree.Read("link/x"); !errors.Is(err, ErrOutside) {
		t.Errorf("error %v, want ErrOutside", err)
	}
}

func TestSpecialEntriesAreLeftOut(t *testing.T) {
	tree, err := UnpackRepository(archiveOf(t, func(archive *tar.Writer) {
		for _, kind := range []byte{tar.TypeLink, tar.TypeFifo, tar.TypeChar, tar.TypeReg} {
			must(t, archive.WriteHeader(&tar.Header{Typeflag: kind, Name: "type-" + string(kind)}))
		}
	}))
	must(t, err)
	expectPaths(t, tree, "type-0")
}

func TestDecompressionLimit(t *testing.T) {
	if _, err := UnpackChart(files{"demo/bomb": strings.Repeat("\x00", MaxChartSize)}.archive(t)); !errors.Is(err, ErrUnpackLimit) {
		t.Errorf("one large entry: %v", err)
	}
	empties := files{}
	for i := range 100 {
		empties[fmt.Sprint(i)] = ""
	}
	if _, err := unpack(empties.archive(t), 99*archiveEntryCost, false); !errors.Is(err, ErrUnpackLimit) {
		t.Errorf("many empty entries: %v", err)
	}
}

func TestEndlessPathIsRefused(t *testing.T) {
	if _, err := UnpackRepository(files{strings.Repeat("a/", 5000) + "a": ""}.archive(t)); err == nil {
		t.Error("no error")
	}
}

func TestDamagedArchives(t *testing.T) {
	whole := files{"demo/Chart.yaml": strings.Repeat("name: demo\n", 500)}.archive(t)
	for name, archive := range map[string][]byte{"empty": nil, "text": []byte("<html>"), "cut": whole[:len(whole)/2]} {
		if _, err := UnpackChart(archive); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

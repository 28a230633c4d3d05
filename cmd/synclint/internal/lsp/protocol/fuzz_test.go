package protocol

import (
	"bufio"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzEditsLeadToTheOtherText(f *testing.F) {
	f.Add("a: 1\nb: 😀\n", "a: 2\nb: 😀\nc: 3")
	f.Add("a\r\nb\r\nc", "a\r\nc\n")
	f.Fuzz(func(t *testing.T, from, to string) {
		if !utf8.ValidString(from) || !utf8.ValidString(to) {
			return // JSON holds no other text.
		}
		if strings.Contains(strings.ReplaceAll(from+" "+to, "\r\n", ""), "\r") {
			return // An editor gives a buffer one kind of line end.
		}
		got := from
		for _, edit := range slices.Backward(NewText(from).EditsTo(to)) {
			got = NewText(got).Apply(edit)
		}
		if got != to {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzEveryStreamEnds(f *testing.F) {
	f.Add("Content-Length: 2\r\n\r\n{}content-length: 99999999999\r\n\r\n")
	f.Add("Content-Type: a\r\nContent-Length: -1\r\n\r\n")
	f.Fuzz(func(t *testing.T, input string) {
		hasEnded := false
		codec := Codec{Ended: func(error) { hasEnded = true }, Refused: func(error) {}}
		stream := bufio.NewReader(strings.NewReader(input))
		for range len(input) + 1 {
			if codec.ReadObject(stream, new(json.RawMessage)) != nil {
				break
			}
		}
		if !hasEnded {
			t.Error("the server would go on waiting")
		}
	})
}

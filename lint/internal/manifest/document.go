package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Document is one document of a YAML stream.
type Document struct {
	Text []byte
	// Line is the line of the stream on which Text starts, from 1.
	Line int
	// inStream is set by Split, and fault is what Split found wrong with the document.
	inStream bool
	fault    *SyntaxError
}

// maxDocuments bounds the memory that a stream of tiny documents takes.
const maxDocuments = 100_000

// Split cuts a stream as Argo CD and kubectl do: at its "---" lines, or between JSON objects. A stream with too many
// documents gives a single one, which does not parse, so that no time is spent on the others.
func Split(text []byte) []Document {
	documents := splitJSON(text)
	if len(documents) <= 1 {
		documents = splitYAML(text)
	}
	if len(documents) <= maxDocuments {
		return documents
	}
	message := fmt.Sprintf("it is over the limit of %d documents", maxDocuments)
	fault := &SyntaxError{Line: documents[maxDocuments].Line, Limit: true, Message: message}
	return []Document{{Text: text, Line: 1, fault: fault}}
}

// CheckDocumentCount returns the error of a stream with too many documents, for text that something else will split.
func CheckDocumentCount(text []byte) *SyntaxError {
	if bytes.Count(text, []byte("\n")) < maxDocuments {
		return nil
	}
	if documents := Split(text); len(documents) == 1 && documents[0].IsRefusedStream() {
		return documents[0].fault
	}
	return nil
}

// splitYAML stops once it is past the limit, as splitJSON does.
func splitYAML(text []byte) []Document {
	var documents []Document
	next := Document{Line: 1, inStream: true}
	start, offset, number := 0, 0, 0
	for line := range bytes.Lines(text) {
		if len(documents) > maxDocuments {
			break
		}
		number++
		rest, isSeparator := bytes.CutPrefix(line, []byte("---"))
		switch rest = bytes.TrimSpace(rest); {
		case !isSeparator:
		case len(rest) == 0 || rest[0] == '#':
			if next.Text = text[start:offset]; offset > start {
				documents = append(documents, next)
			}
			start, next = offset+len(line), Document{Line: number + 1, inStream: true}
		case next.fault == nil:
			// YAML allows more on that line, and a parser would drop all that follows without a word.
			next.fault = &SyntaxError{Line: number, Message: "only a comment may follow the document separator ---"}
		}
		offset += len(line)
	}
	if next.Text = text[start:]; start < len(text) {
		documents = append(documents, next)
	}
	return documents
}

// splitJSON returns the objects of a stream that holds nothing but JSON, such as the output of jq.
func splitJSON(text []byte) []Document {
	if !startsAsJSON(text) {
		return nil
	}
	var documents []Document
	for line := 1; len(bytes.TrimSpace(text)) > 0 && len(documents) <= maxDocuments; {
		decoder := json.NewDecoder(bytes.NewReader(text))
		if decoder.Decode(new(json.RawMessage)) != nil {
			return nil
		}
		trailing, rest, _ := bytes.Cut(text[decoder.InputOffset():], []byte("\n"))
		document := Document{Text: text[:len(text)-len(rest)], Line: line, inStream: true}
		if len(bytes.TrimSpace(trailing)) > 0 {
			return nil
		}
		documents, text, line = append(documents, document), rest, line+bytes.Count(document.Text, []byte("\n"))
	}
	return documents
}

func startsAsJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

// Parse reads the document. An error's line counts from the start of the stream.
func (d Document) Parse() (any, *SyntaxError) {
	if d.fault != nil {
		return nil, new(*d.fault)
	}
	text := d.Text
	if d.inStream {
		// Argo CD's reader ends every line, which shows in a block of text at the end of a file.
		if text = validUTF8(text); !bytes.HasSuffix(text, []byte("\n")) {
			text = append(slices.Clip(text), '\n')
		}
	}
	value, err := parse(text)
	if err != nil {
		err.Line = d.Line - 1 + min(max(err.Line, 1), bytes.Count(bytes.TrimRight(d.Text, "\r\n"), []byte("\n"))+1)
	}
	return value, err
}

// IsRefusedStream reports whether the document stands for a whole stream that has too many.
func (d Document) IsRefusedStream() bool { return d.fault != nil && d.fault.Limit }

// validUTF8 replaces each stray byte, as Argo CD does before it reads a manifest that was saved as Latin-1.
func validUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return []byte(string(bytes.Runes(text)))
}

// FirstContentLine returns the first line of the document that is neither blank nor a comment.
func (d Document) FirstContentLine() int {
	number := d.Line
	for line := range bytes.Lines(d.Text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return number
		}
		number++
	}
	return d.Line
}

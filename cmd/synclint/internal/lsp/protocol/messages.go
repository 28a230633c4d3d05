// Package protocol is the part of the Language Server Protocol 3.17 that synclint speaks: its messages, their framing,
// its URIs and its positions. Names are the specification's.
package protocol

// The error codes that the protocol adds to JSON-RPC's.
const (
	CodeServerNotInitialized = -32002
	CodeRequestCancelled     = -32800
	CodeContentModified      = -32801
	CodeRequestFailed        = -32803
)

// Location is a range in a file.
type Location struct {
	URI   URI   `json:"uri"`
	Range Range `json:"range"`
}

// TextDocument identifies a file. Version is nil for one that is not open.
type TextDocument struct {
	URI     URI  `json:"uri"`
	Version *int `json:"version"`
}

// DocumentParams is the parameters of didSave and didClose.
type DocumentParams struct {
	TextDocument TextDocument `json:"textDocument"`
}

// DidOpenParams is the parameters of didOpen.
type DidOpenParams struct {
	TextDocument struct {
		TextDocument
		Text string `json:"text"`
	} `json:"textDocument"`
}

// DidChangeParams is the parameters of didChange.
type DidChangeParams struct {
	TextDocument   TextDocument    `json:"textDocument"`
	ContentChanges []ContentChange `json:"contentChanges"`
}

// ContentChange is a document's new text or, with a Range, that of a part.
type ContentChange struct {
	Range *Range `json:"range,omitempty"`
	Text  string `json:"text"`
}

// Resource is a workspace folder, or a file that has changed on disk.
type Resource struct {
	URI URI `json:"uri"`
}

// DidChangeWatchedFilesParams is the parameters of didChangeWatchedFiles.
type DidChangeWatchedFilesParams struct {
	Changes []Resource `json:"changes"`
}

// DidChangeWorkspaceFoldersParams is the parameters of didChangeWorkspaceFolders.
type DidChangeWorkspaceFoldersParams struct {
	Event struct {
		Added   []Resource `json:"added"`
		Removed []Resource `json:"removed"`
	} `json:"event"`
}

// Severity is that of a diagnostic.
type Severity int

// The severities.
const (
	SeverityError Severity = iota + 1
	SeverityWarning
	SeverityInformation
	SeverityHint
)

// Diagnostic is one mark in a file.
type Diagnostic struct {
	Range              Range                `json:"range"`
	Severity           Severity             `json:"severity"`
	Code               string               `json:"code,omitempty"`
	Source             string               `json:"source"`
	Message            string               `json:"message"`
	RelatedInformation []RelatedInformation `json:"relatedInformation,omitempty"`
}

// RelatedInformation is another place that has a part in a diagnostic.
type RelatedInformation struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// PublishDiagnosticsParams replaces a file's diagnostics. It has no version: Helix drops the diagnostics of any but the
// latest, and those that stay the same are not sent again.
type PublishDiagnosticsParams struct {
	URI         URI          `json:"uri"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// MessageType is how serious a message is.
type MessageType int

// The types of message.
const (
	MessageError MessageType = iota + 1
	MessageWarning
	MessageInfo
)

// MessageParams is the parameters of showMessage and logMessage.
type MessageParams struct {
	Type    MessageType `json:"type"`
	Message string      `json:"message"`
}

// ShowDocumentParams asks the editor to open a file.
type ShowDocumentParams struct {
	URI       URI  `json:"uri"`
	TakeFocus bool `json:"takeFocus"`
}

// HoverParams is the parameters of hover.
type HoverParams struct {
	TextDocument TextDocument `json:"textDocument"`
	Position     Position     `json:"position"`
}

// Hover is the answer to hover.
type Hover struct {
	Contents MarkupContent `json:"contents"`
}

// MarkupContent is text of a kind such as markdown.
type MarkupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// CodeActionParams is the parameters of codeAction.
type CodeActionParams struct {
	TextDocument TextDocument `json:"textDocument"`
	Range        Range        `json:"range"`
	Context      struct {
		Only []string `json:"only,omitempty"`
	} `json:"context"`
}

// CodeAction is an edit or a command that the user can choose.
type CodeAction struct {
	Title       string         `json:"title"`
	Kind        string         `json:"kind,omitempty"`
	Diagnostics []Diagnostic   `json:"diagnostics,omitempty"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *WorkspaceEdit `json:"edit,omitempty"`
	Command     *Command       `json:"command,omitempty"`
	Data        *FixData       `json:"data,omitempty"`
}

// FixData is synclint's own. The editor hands it back to have a CodeAction's Edit worked out.
type FixData struct {
	URI          URI      `json:"uri"`
	Fingerprints []string `json:"fingerprints"`
	Unsafe       bool     `json:"unsafe"`
}

// Command is a command of a CodeAction, and the parameters of executeCommand.
type Command struct {
	Title     string `json:"title"`
	Command   string `json:"command"`
	Arguments []URI  `json:"arguments"`
}

// WorkspaceEdit has either of its fields. With DocumentChanges, an editor refuses edits for an older version.
type WorkspaceEdit struct {
	Changes         map[URI][]TextEdit `json:"changes,omitempty"`
	DocumentChanges []TextDocumentEdit `json:"documentChanges,omitempty"`
}

// TextDocumentEdit is the edits of one file.
type TextDocumentEdit struct {
	TextDocument TextDocument `json:"textDocument"`
	Edits        []TextEdit   `json:"edits"`
}

// TextEdit replaces a range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var pngSignature = []byte("\x89PNG\r\n\x1a\n")

type terms struct {
	A    int16  `json:"a"`
	B    int16  `json:"b"`
	Unit string `json:"unit"`
}

type sum struct {
	Sum  int    `json:"sum"`
	Unit string `json:"unit"`
}

func serve(ctx context.Context, transport string) error {
	server := newServer()
	if transport == "stdio" {
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	get := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	// One handler keeps sessions, and only a stateless one speaks 2026-07-28.
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}))
	mux.Handle("/stateless", mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true}))
	mux.Handle("/sse", mcp.NewSSEHandler(get, nil))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	log.Printf("Listening on http://%s", listener.Addr())
	// The SDK advises this middleware for checking Origin.
	return http.Serve(listener, http.NewCrossOriginProtection().Handler(mux))
}

func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "interop-go", Version: "1.0.0"}, &mcp.ServerOptions{
		PageSize:           4,
		CompletionHandler:  completeDay,
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	addTools(server)
	addQuestions(server)
	addResources(server)
	server.AddPrompt(&mcp.Prompt{Name: "plan", Arguments: []*mcp.PromptArgument{{Name: "day", Required: true}}}, plan)
	return server
}

func text(value string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: value}}}
}

func note(uri string) *mcp.ResourceContents {
	return &mcp.ResourceContents{URI: uri, MIMEType: "text/plain", Text: "A note."}
}

// addTool adds a tool without arguments.
func addTool(server *mcp.Server, name, description string, run mcp.ToolHandler) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(ctx context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			result, err := run(ctx, request)
			return result, nil, err
		})
}

func addTools(server *mcp.Server) {
	schema := must(jsonschema.For[terms](nil))
	schema.Properties["unit"].Extra = map[string]any{"x-mcp-header": "Unit"}
	add := &mcp.Tool{Name: "add", Description: "Adds two integers.", InputSchema: schema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(server, add, func(_ context.Context, _ *mcp.CallToolRequest, in terms) (*mcp.CallToolResult, sum, error) {
		return nil, sum{int(in.A) + int(in.B), in.Unit}, nil
	})
	addTool(server, "picture", "Returns an image and a resource.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		image := &mcp.ImageContent{MIMEType: "image/png", Data: pngSignature}
		return &mcp.CallToolResult{Content: []mcp.Content{image, &mcp.EmbeddedResource{Resource: note(indexURI)}}}, nil
	})
	addTool(server, "fail", "Always fails.", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, errors.New("this tool always fails")
	})
	addTool(server, "count", "Reports progress and logs.", count)
	addTool(server, "touch", "Announces a change.", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text("Touched."), server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: indexURI})
	})
}

func count(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	for step := 1.0; step <= 3 && ctx.Err() == nil; step++ {
		if token := request.Params.GetProgressToken(); token != nil {
			progress := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: step, Total: 3}
			if err := request.Session.NotifyProgress(ctx, progress); err != nil {
				return nil, err
			}
		}
		if err := request.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: fmt.Sprint("Step ", step)}); err != nil {
			return nil, err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return text("Counted."), ctx.Err()
}

// In the handshake revisions the SDK turns an input round into a request of the server's.
func addQuestions(server *mcp.Server) {
	form := &jsonschema.Schema{Type: "object", Required: []string{"name"}, Properties: map[string]*jsonschema.Schema{
		"name": {Type: "string"},
		"age":  {Type: "integer"},
	}}
	colour := []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Name a colour."}}}
	for name, question := range map[string]mcp.InputRequest{
		"elicit": &mcp.ElicitParams{Message: "Who is there?", RequestedSchema: form},
		"sample": &mcp.CreateMessageParams{Messages: colour, MaxTokens: 20},
		"roots":  &mcp.ListRootsParams{},
	} {
		addTool(server, name, "Asks the client.", func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if !canAsk(request.ClientCapabilities(), question) {
				return nil, errors.New("the client cannot be asked this")
			}
			answer, ok := request.Params.InputResponses["question"]
			if !ok {
				return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"question": question}}, nil
			}
			said, err := json.Marshal(answer)
			return text(string(said)), err
		})
	}
}

// The SDK leaves it to its user to check the client's capabilities before an input round.
func canAsk(declared *mcp.ClientCapabilities, question mcp.InputRequest) bool {
	if declared == nil {
		return false
	}
	switch question.(type) {
	case *mcp.ElicitParams:
		modes := declared.Elicitation
		return modes != nil && (modes.Form != nil || modes.URL == nil)
	case *mcp.ListRootsParams:
		return declared.RootsV2 != nil
	default:
		return declared.Sampling != nil
	}
}

func addResources(server *mcp.Server) {
	read := func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		contents := note(request.Params.URI)
		if contents.URI == "note://logo" {
			contents = &mcp.ResourceContents{URI: contents.URI, MIMEType: "image/png", Blob: pngSignature}
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
	}
	server.AddResource(&mcp.Resource{Name: "index", URI: indexURI, MIMEType: "text/plain"}, read)
	server.AddResource(&mcp.Resource{Name: "logo", URI: "note://logo", MIMEType: "image/png"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "day", URITemplate: "note://days/{day}"}, read)
}

func plan(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	day, ok := request.Params.Arguments["day"]
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "The day is missing."}
	}
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: "Plan " + day + "."}}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
}

func completeDay(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	values := []string{}
	for _, day := range []string{"monday", "tuesday", "thursday"} {
		if strings.HasPrefix(day, request.Params.Argument.Value) {
			values = append(values, day)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values}}, nil
}

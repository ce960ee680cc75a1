package main

import (
	"context"
	"encoding/json"
	"iter"
	"log"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func newClient() *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: "interop-go", Version: "1.0.0"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada", "age": 36}}, nil
		},
		CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return &mcp.CreateMessageResult{Role: "assistant", Model: "stock", Content: &mcp.TextContent{Text: "Teal."}}, nil
		},
		// In 2026-07-28 this handler makes the client listen.
		PromptListChangedHandler: func(context.Context, *mcp.PromptListChangedRequest) {},
	})
	client.AddRoots(&mcp.Root{URI: "file:///project", Name: "project"})
	return client
}

func transportTo(kind string, target []string) mcp.Transport {
	switch kind {
	case "stdio":
		return &mcp.CommandTransport{Command: exec.Command(target[0], target[1:]...)}
	case "sse":
		return &mcp.SSEClientTransport{Endpoint: target[0]}
	default:
		return &mcp.StreamableClientTransport{Endpoint: target[0]}
	}
}

func visit(ctx context.Context, revision, kind string, target []string) {
	session := must(newClient().Connect(ctx, transportTo(kind, target), &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	declared := session.InitializeResult().Capabilities
	if revision < "2026-07-28" {
		check(session.Ping(ctx, nil))
		if declared.Logging != nil {
			check(session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: "debug"}))
		}
	}
	if declared.Resources.Subscribe {
		check(session.Subscribe(ctx, &mcp.SubscribeParams{URI: indexURI}))
	}
	readContent(ctx, session)
	callTools(ctx, session, revision)
	if declared.Resources.Subscribe {
		check(session.Unsubscribe(ctx, &mcp.UnsubscribeParams{URI: indexURI}))
	}
	// A server that is slow to exit is terminated, which Close reports. The tour is over by then.
	_ = session.Close()
}

func drain[T any](items iter.Seq2[T, error]) {
	for _, err := range items {
		check(err)
	}
}

func expect(wanted string, result any) {
	if said := string(must(json.Marshal(result))); !strings.Contains(said, wanted) {
		log.Panicf("%s is not in %s", wanted, said)
	}
}

func readContent(ctx context.Context, session *mcp.ClientSession) {
	drain(session.Resources(ctx, nil))
	drain(session.ResourceTemplates(ctx, nil))
	drain(session.Prompts(ctx, nil))
	for _, uri := range []string{indexURI, "note://logo", "note://days/monday"} {
		must(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri}))
	}
	if _, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "note://missing"}); err == nil {
		log.Panic("A missing resource was read.")
	}
	must(session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "plan", Arguments: map[string]string{"day": "monday"}}))
	expect(`["tuesday","thursday"]`, must(session.Complete(ctx, &mcp.CompleteParams{
		Ref:      &mcp.CompleteReference{Type: "ref/prompt", Name: "plan"},
		Argument: mcp.CompleteParamsArgument{Name: "day", Value: "t"},
	})))
}

func callTools(ctx context.Context, session *mcp.ClientSession, revision string) {
	drain(session.Tools(ctx, nil))
	call := func(name string, arguments any) *mcp.CallToolResult {
		params := &mcp.CallToolParams{Name: name, Arguments: arguments, Meta: mcp.Meta{"progressToken": name}}
		if revision >= "2026-07-28" {
			params.Meta[mcp.MetaKeyLogLevel] = "debug"
		}
		return must(session.CallTool(ctx, params))
	}
	expect("42", call("add", terms{40, 2, "µm"}))
	expect("Counted", call("count", nil))
	expect("image/png", call("picture", nil))
	expect(`"isError":true`, call("fail", nil))
	expect("Teal", call("sample", nil))
	expect("project", call("roots", nil))
	if revision >= "2025-06-18" {
		expect("Ada", call("elicit", nil))
	}
	expect("Touched", call("touch", nil))
}

package engine

import "osagent/backend/internal/mcp"

// MCPServers is the user's MCP servers, which all chats share.
type MCPServers = mcp.Pool

// ErrNoMCPServer means that none has that name.
var ErrNoMCPServer = mcp.ErrNoServer

// LargestMCPBlock bounds the settings that can be pasted.
const LargestMCPBlock = mcp.LargestBlock

// MCP returns the user's MCP servers.
func (e *Engine) MCP() *MCPServers { return e.mcp }

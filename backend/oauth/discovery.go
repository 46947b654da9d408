package oauth

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/client/transport"
)

const (
	resourceDocument = "/.well-known/oauth-protected-resource"
	oauthDocument    = "/.well-known/oauth-authorization-server"
	openIDDocument   = "/.well-known/openid-configuration"
	maxDocumentBytes = 1 << 20
)

// location says where a server's OAuth metadata was found. It is stored with the
// tokens, so that a renewal goes where the sign-in went. What is empty is left to
// the library, which looks only under the server's own path and then guesses.
type location struct {
	// MetadataURL is the protected resource metadata (RFC 9728).
	MetadataURL string `json:"metadata_url,omitzero"`
	// Resource is the name that the server has there: its URL, or a part of it such as the origin.
	Resource string `json:"resource,omitzero"`
	// ServerMetadataURL is the authorization server's metadata (RFC 8414), if no resource metadata leads to it.
	ServerMetadataURL string `json:"server_metadata_url,omitzero"`
}

// resourceMetadata is what Runboard reads of the document of RFC 9728.
type resourceMetadata struct {
	Resource             string   `json:"resource"`
	AuthorizationServers []string `json:"authorization_servers"`
	ScopesSupported      []string `json:"scopes_supported"`
}

// discover finds the metadata of the server at address, in every place that some
// revision of the MCP specification allows. It also gives the scopes that the server lists.
func discover(ctx context.Context, web *http.Client, address, challenge string) (found location, scopes []string, err error) {
	server, err := url.Parse(address)
	if err != nil {
		return found, nil, err
	}
	origin, path := server.Scheme+"://"+server.Host, strings.TrimSuffix(server.EscapedPath(), "/")

	candidates := []string{origin + resourceDocument + path, origin + resourceDocument}
	// The address in the challenge is followed only within the server's own origin.
	named, err := url.Parse(parameter(challenge, "resource_metadata"))
	if err == nil && sameOrigin(named, server) {
		candidates = append([]string{named.String()}, candidates...)
	}
	for i, candidate := range candidates {
		var document resourceMetadata
		if !fetch(ctx, web, candidate, &document) {
			continue
		}
		if document.Resource == "" {
			return found, document.ScopesSupported, nil
		}
		if !covers(document.Resource, server) {
			if i == len(candidates)-1 {
				break // The document at the root may be about another server on the same host.
			}
			// A token for that resource must not reach this server.
			return found, nil, fmt.Errorf("the server's metadata is about %q, which is not this server", document.Resource)
		}
		found.MetadataURL, found.Resource, scopes = candidate, document.Resource, document.ScopesSupported
		if len(document.AuthorizationServers) > 0 {
			return found, scopes, nil
		}
		break
	}

	// A server that names no authorization server is its own.
	for _, candidate := range []string{oauthDocument + path, openIDDocument + path, path + openIDDocument, oauthDocument, openIDDocument} {
		var document transport.AuthServerMetadata
		if fetch(ctx, web, origin+candidate, &document) && document.AuthorizationEndpoint != "" {
			found.ServerMetadataURL = origin + candidate
			break
		}
	}
	return found, scopes, nil
}

// fetch reports whether there is a JSON document at address, and decodes it.
func fetch(ctx context.Context, web *http.Client, address string, document any) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Accept", "application/json")
	response, err := web.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK && json.NewDecoder(io.LimitReader(response.Body, maxDocumentBytes)).Decode(document) == nil
}

// covers reports whether resource is the server's URL, or that URL without its last segments.
func covers(resource string, server *url.URL) bool {
	declared, err := url.Parse(resource)
	return err == nil && sameOrigin(declared, server) &&
		strings.HasPrefix(server.EscapedPath()+"/", strings.TrimSuffix(declared.EscapedPath(), "/")+"/")
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

module osagent

go 1.26.8

require (
	github.com/gofrs/flock v0.13.2
	github.com/google/jsonschema-go v0.4.3
	github.com/moby/sys/atomicwriter v0.1.0
	github.com/sashabaranov/go-openai v1.44.0
	github.com/tailscale/hujson v0.0.0-20260302212456-ecc657c15afd
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
)

require github.com/moby/sys/sequential v0.6.0 // indirect

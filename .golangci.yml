version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # Closing what was only read, or removing what may be gone, has no useful error.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Listener).Close
        - (net.PacketConn).Close
        - (*net/http.Server).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (*github.com/gofrs/flock.Flock).Close
        - os.Remove
        - os.RemoveAll
  exclusions:
    rules:
      # The interface that these implement has the comment.
      - linters: [revive]
        text: exported method \w+\.(Tag|Type) should have comment

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [osagent]

run:
  timeout: 10m

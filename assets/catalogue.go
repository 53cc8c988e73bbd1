package assets

import _ "embed"

// Catalogue lists the models that are offered for download, as JSON.
//
//go:embed catalogue.json
var Catalogue []byte

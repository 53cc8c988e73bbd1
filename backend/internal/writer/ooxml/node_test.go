package ooxml

import (
	"testing"

	"osagent/backend/internal/writer/doc"
)

const odd = `<?xml version='1.0'?><!-- <a> --><x:p xmlns:x="u" a = 'b>"c' ><x:r><x:t>one &amp; <![CDATA[<two>]]></x:t><x:br /><x:t>three</x:t></x:r ><e></e></x:p>`

func FuzzNodesWriteThemselvesBack(f *testing.F) {
	f.Add(odd, "e")
	f.Fuzz(func(t *testing.T, text, sought string) {
		if wellFormed(text) != nil {
			return
		}
		tree := &Node{inner: text}
		var visit func(*Node)
		visit = func(n *Node) {
			for _, child := range n.Children() {
				_, _ = child.Attr("a"), child.Text()
				visit(child)
			}
		}
		if visit(tree); tree.String() != text {
			t.Fatalf("got %q", tree)
		}
		for _, paragraph := range tree.All("p") {
			Replace(paragraph, doc.Replacement{Old: sought, New: "<&>"})
			paragraph.SetAttr("a", `"`)
		}
		if err := wellFormed(tree.String()); err != nil {
			t.Fatalf("%v in %q", err, tree)
		}
	})
}

func TestReplaceAcrossABreak(t *testing.T) {
	paragraph := (&Node{inner: odd}).Child("p")
	if Replace(paragraph, doc.Replacement{Old: "<two>\nthree", New: "<two> or 3"}) != 1 || TextOf(paragraph) != "one & <two> or 3" || paragraph.Attr("a") != `b>"c` {
		t.Errorf("got %s", paragraph)
	}
}

package ooxml

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// The namespaces that every format uses.
const (
	Links   = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	Drawing = "http://schemas.openxmlformats.org/drawingml/2006/main"

	linkList = "http://schemas.openxmlformats.org/package/2006/relationships"
)

// Link leads from one part to another, or to a web address.
type Link struct {
	ID, Kind, Target string
	node             *Node
}

func linksOf(name string) string {
	folder, file := path.Split(name)
	return folder + "_rels/" + file + ".rels"
}

// Links returns those of a part that are of a kind, such as "image", or all of them.
func (p *Package) Links(from string, kinds ...string) (links []Link) {
	for _, entry := range p.Root(linksOf(from)).Children("Relationship") {
		target, kind := entry.Attr("Target"), path.Base(entry.Attr("Type"))
		if entry.Attr("TargetMode") != "External" {
			if !strings.HasPrefix(target, "/") {
				target = path.Join(path.Dir(from), target)
			}
			if plain, err := url.PathUnescape(target); err == nil && !p.Has(target) {
				target = plain
			}
		}
		if len(kinds) == 0 || slices.Contains(kinds, kind) {
			links = append(links, Link{entry.Attr("Id"), kind, strings.TrimPrefix(target, "/"), entry})
		}
	}
	return links
}

// Related returns where a part's first link of a kind leads, or "".
func (p *Package) Related(from, kind string) string {
	if links := p.Links(from, kind); len(links) > 0 {
		return links[0].Target
	}
	return ""
}

// Target returns where a link leads, or "".
func (p *Package) Target(from, id string) string {
	for _, link := range p.Links(from) {
		if link.ID == id {
			return link.Target
		}
	}
	return ""
}

// Link adds one to another part, and returns its id.
func (p *Package) Link(from, kind, to string) string {
	folder, up := path.Dir(from), ""
	for ; folder != "." && !strings.HasPrefix(to, folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	return p.addLink(from, Links+"/"+kind, up+strings.TrimPrefix(to, folder+"/"), "")
}

// Attach adds a part with a link to it, and returns the link's id.
func (p *Package) Attach(from, linkKind, name, kind, content string) string {
	p.Put(name, kind, content)
	return p.Link(from, linkKind, name)
}

// Hyperlink adds one to a web address, and returns its id.
func (p *Package) Hyperlink(from, address string) string {
	return p.addLink(from, Links+"/hyperlink", address, ` TargetMode="External"`)
}

func (p *Package) addLink(from, kind, target, more string) string {
	if !p.Has(linksOf(from)) {
		p.Put(linksOf(from), "", Header+`<Relationships xmlns="`+linkList+`"/>`)
	}
	list, taken := p.Declared(linksOf(from), "", linkList), map[string]bool{}
	for _, entry := range list.Children() {
		taken[entry.Attr("Id")] = true
	}
	for n := len(taken) + 1; ; n++ {
		if id := fmt.Sprint("rId", n); !taken[id] {
			list.Append(fmt.Sprintf(`<Relationship Id="%s" Type="%s" Target="%s"%s/>`, id, kind, Escape(target), more))
			return id
		}
	}
}

// Remove takes a link away.
func (l Link) Remove() { l.node.Remove() }

// Unlink takes away a part's links that some removed markup used, unless the part still does.
func (p *Package) Unlink(from, removed string) {
	rest := p.Root(from).String()
	uses := func(markup, id string) bool {
		return strings.Contains(markup, `"`+id+`"`) || strings.Contains(markup, `'`+id+`'`)
	}
	for _, link := range p.Links(from) {
		if uses(removed, link.ID) && !uses(rest, link.ID) {
			link.Remove()
		}
	}
}

func (p *Package) reachable() map[string]bool {
	seen := map[string]bool{}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		seen[key(linksOf(queue[0]))] = true
		for _, link := range p.Links(queue[0]) {
			if p.Has(link.Target) && !seen[key(link.Target)] {
				seen[key(link.Target)], queue = true, append(queue, link.Target)
			}
		}
	}
	return seen
}

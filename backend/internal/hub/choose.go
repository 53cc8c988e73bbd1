package hub

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"osagent/backend/internal/gguf"
)

// chooseParts returns the files of the one model that a reference means.
func chooseParts(files []File, reference Reference) ([]File, error) {
	var all, candidates []string
	wanted := gguf.Parts(reference.Path)[0]
	for _, file := range files {
		if !gguf.IsModel(file.Path) {
			continue
		}
		all = append(all, file.Path)
		if wanted == "" || file.Path == wanted || strings.HasPrefix(file.Path, wanted+"/") {
			candidates = append(candidates, file.Path)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no GGUF model; look for a repository whose name ends in -GGUF", reference.Repository)
	}
	first := chooseQuantization(candidates, reference.Quantization)
	if first == "" {
		return nil, fmt.Errorf("say which model of %s you mean, as in %[1]s/%s. It has: %s", reference.Repository, all[0], strings.Join(all[:min(len(all), 30)], ", "))
	}
	var parts []File
	for _, name := range gguf.Parts(first) {
		at := slices.IndexFunc(files, func(file File) bool { return file.Path == name })
		if at < 0 {
			return nil, fmt.Errorf("%s lacks %s, a part of that model; choose another quantization", reference.Repository, name)
		}
		parts = append(parts, files[at])
	}
	return parts, nil
}

// chooseQuantization takes the shortest name among equals, so Q4_K_M is not UD-Q4_K_M.
func chooseQuantization(names []string, asked string) string {
	preferred := []string{asked}
	if asked == "" {
		if len(names) == 1 {
			return names[0]
		}
		preferred = []string{"Q4_K_M", "Q4_K_XL", "Q4_K_S", "Q4_0", "IQ4_XS", "MXFP4", "Q5_K_M", "Q6_K", "Q8_0"}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	for _, quantization := range preferred {
		word, err := regexp.Compile(`(?i)(^|[-._/])` + regexp.QuoteMeta(quantization) + `[-./]`)
		if err != nil { // not UTF-8
			return ""
		}
		if at := slices.IndexFunc(names, word.MatchString); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// chooseProjector prefers F16, which every backend runs, and otherwise the smallest.
func chooseProjector(files []File, model File) *File {
	var smallest *File
	for _, file := range files {
		if folder := path.Dir(file.Path); !gguf.IsProjector(file.Path) || folder != "." && folder != path.Dir(model.Path) {
			continue
		}
		if name := strings.ToLower(path.Base(file.Path)); strings.Contains(name, "f16") && !strings.Contains(name, "bf16") {
			return &file
		}
		if smallest == nil || file.Size < smallest.Size {
			smallest = &file
		}
	}
	return smallest
}

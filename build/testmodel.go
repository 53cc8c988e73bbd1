package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	testModel         = "HuggingFaceTB/SmolLM2-135M-Instruct"
	testModelRevision = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
	converter         = "build/testmodel/convert.py"
	chatTemplate      = "build/testmodel/tools.jinja"
)

var checkpointDigests = map[string]string{
	"config.json":       "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
	"tokenizer.json":    "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
	"model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
}

// ensureTestModel returns the path of the tests' GGUF file, which is made again
// whenever the converter or the template changes.
func ensureTestModel(cache string) (string, error) {
	script, scriptErr := os.ReadFile(converter)
	template, templateErr := os.ReadFile(chatTemplate)
	if err := errors.Join(scriptErr, templateErr); err != nil {
		return "", err
	}
	checkpoint := filepath.Join(cache, "smollm2-"+testModelRevision[:8])
	model := filepath.Join(checkpoint, fmt.Sprintf("%.4x", sha256.Sum256(append(script, template...))), "SmolLM2-135M-Instruct.gguf")
	if exists(model) {
		return model, nil
	}
	if err := consent(fmt.Sprintf("the test model %s (270 MB) and PyPI's gguf to convert it, into %s", testModel, cache)); err != nil {
		return "", err
	}
	hub := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	for name, digest := range checkpointDigests {
		if path := filepath.Join(checkpoint, name); !exists(path) {
			if err := download(fmt.Sprintf("%s/%s/resolve/%s/%s", hub, testModel, testModelRevision, name), path, digest); err != nil {
				return "", err
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(model), 0o755); err != nil {
		return "", err
	}
	environment := filepath.Join(cache, "python")
	python := filepath.Join(environment, "bin", "python")
	err := runAll(
		do("python3", "-m", "venv", environment),
		do(python, "-m", "pip", "install", "-q", "gguf==0.19.0"),
		do(python, converter, checkpoint, chatTemplate, model+".part"),
	)
	if err != nil {
		return "", err
	}
	return model, os.Rename(model+".part", model)
}

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// readers are other people's readers and writers of Office files, against which ours are tested.
const readers = "python-docx==1.2.0 openpyxl==3.1.5 python-pptx==1.0.2 xlsxwriter==3.3.7"

// ensureReaders returns the path of a Python that has them.
func ensureReaders(cache string) (string, error) {
	environment := filepath.Join(cache, "readers")
	python, done := filepath.Join(environment, "bin", "python"), filepath.Join(environment, fmt.Sprintf("%.4x", sha256.Sum256([]byte(readers))))
	if exists(done) {
		return python, nil
	}
	if err := consent("the Python packages " + readers + ", into " + environment); err != nil {
		return "", err
	}
	if err := runAll(do("python3", "-m", "venv", environment), do(append([]string{python, "-m", "pip", "install", "-q"}, strings.Fields(readers)...)...)); err != nil {
		return "", err
	}
	return python, os.WriteFile(done, nil, 0o644)
}

//go:build unix

package undo

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func usualLimits() Limits {
	return Limits{File: 64 << 20, Folder: 512 << 20, Quota: 5 << 30, Keep: time.Hour}
}

// populate makes files of 200 MB in all, no two alike, twenty to a folder.
func populate(b *testing.B, files int) string {
	folder, random := testenv.Folder(b), rand.NewChaCha8([32]byte{})
	for i := range files {
		data := make([]byte, 200_000_000/files*(1+i%7)/4)
		_, _ = random.Read(data)
		testenv.Write(b, filepath.Join(folder, fmt.Sprint(i/400), fmt.Sprint(i/20%20), fmt.Sprint(i, ".dat")), string(data))
	}
	syscall.Sync()
	return folder
}

// BenchmarkCheckpoint sets checkpoints beside the plain operations that they are measured against.
func BenchmarkCheckpoint(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			folder := populate(b, files)
			area := Area{Folders: []string{folder}}
			intoNewFolder := func(work func(to string)) func(*testing.B) {
				return func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						to := testenv.Folder(b)
						syscall.Sync()
						b.StartTimer()
						work(to)
					}
				}
			}
			b.Run("cp", intoNewFolder(func(to string) { testenv.Must(b, exec.Command("cp", "-r", folder, to).Run()) }))
			b.Run("first", intoNewFolder(func(to string) {
				history := Open(to, usualLimits)
				testenv.Must(b, history.Prepare(b.Context(), area))
				testenv.Must(b, history.Close())
			}))
			b.Run("walk", func(b *testing.B) {
				for b.Loop() {
					testenv.Must(b, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, _ error) error { _, err := entry.Info(); return err }))
				}
			})
			history := Open(testenv.Folder(b), usualLimits)
			b.Cleanup(func() { testenv.Must(b, history.Close()) })
			testenv.Must(b, history.Prepare(b.Context(), area))
			b.Run("later", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					step, err := history.Begin(b.Context(), Origin{}, area, nil)
					testenv.Must(b, err)
					testenv.Must(b, os.WriteFile(filepath.Join(folder, "0", "note"), fmt.Append(nil, i), 0o600))
					_, err = step.End(nil)
					testenv.Must(b, err)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(2*b.N), "ns/checkpoint")
			})
		})
	}
}

package elbsync

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/settings"
)

const (
	module           = "github.com/elbsync/elbsync"
	functionsPackage = module + "/functions/"
	// executable is the file that Lambda's provided runtimes start.
	executable = "bootstrap"
)

var functionNames = []settings.Function{settings.Register, settings.Reconcile, settings.DNSCheck, settings.Sweep}

// builder leaves each function's zip in dir.
type builder func(dir string, arch Architecture) error

// buildFunctions is the builder that compiles. The CDK hashes the zips, and the build
// is reproducible, so a function is deployed again exactly when its binary changes.
func buildFunctions(dir string, arch Architecture) error {
	source, err := findSource()
	if err != nil {
		return fmt.Errorf("find the source of %s: %w; run the app with Go installed, from inside the Go module that requires it", module, err)
	}
	binaries, err := os.MkdirTemp("", "elbsync-binaries-")
	if err != nil {
		return fmt.Errorf("make a folder for the functions: %w", err)
	}
	defer func() { _ = os.RemoveAll(binaries) }()
	if err := compile(source, binaries, arch); err != nil {
		return fmt.Errorf("build the functions for %s: %w", arch, err)
	}
	for _, name := range functionNames {
		binary, err := os.ReadFile(filepath.Join(binaries, string(name)))
		if err == nil {
			err = writeZip(zipPath(dir, name), binary)
		}
		if err != nil {
			return fmt.Errorf("zip functions/%s: %w; check that %s has room", name, err, dir)
		}
	}
	return nil
}

func zipName(name settings.Function) string { return string(name) + ".zip" }

func zipPath(dir string, name settings.Function) string { return filepath.Join(dir, zipName(name)) }

// findSource returns the folder of the elbsync that the current module uses: a checkout, or a folder of the module cache.
func findSource() (string, error) {
	// -mod=readonly looks past a vendor folder, which holds only imported packages and so lacks the functions.
	list := func() (string, error) {
		return run(exec.Command("go", "list", "-mod=readonly", "-m", "-f={{.Dir}}", module))
	}
	if dir, err := list(); dir != "" || err != nil {
		return dir, err
	}
	if _, err := run(exec.Command("go", "mod", "download", module)); err != nil {
		return "", err
	}
	return list()
}

// compile builds with elbsync as the main module. An importer's go.sum lacks what only the functions need, and its go.mod
// could choose versions that they were never tested with. Nothing is written to source, which may be read-only.
func compile(source, binaries string, arch Architecture) error {
	// A VCS stamp would change every binary with every commit.
	build := exec.Command("go", "build", "-mod=readonly", "-trimpath", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s -w", "-o", binaries)
	for _, name := range functionNames {
		build.Args = append(build.Args, functionsPackage+string(name))
	}
	build.Dir = source
	// The processor levels are pinned so that a workstation's own tuning does not reach Lambda.
	build.Env = append(build.Environ(), "GOWORK=off", "CGO_ENABLED=0", "GOOS=linux",
		"GOARCH="+lo.Ternary(arch == AMD64, "amd64", "arm64"), "GOAMD64=v1", "GOARM64=v8.0")
	_, err := run(build)
	return err
}

// run returns what a command printed. Its error holds the command's complaint.
func run(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", cmd.Args[1], err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(output)), nil
}

// writeZip gives the binary the mode that Lambda needs to start it. Given a folder, the CDK would zip
// whatever mode a umask or Windows had left on the file, and would leave that mode out of the asset's hash.
func writeZip(path string, binary []byte) error {
	// The time is the earliest that a zip can hold. A real one would change the hash with every build.
	header := &zip.FileHeader{Name: executable, Method: zip.Deflate, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o755)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	file, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	if _, err := file.Write(binary); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, zipped.Bytes(), 0o644)
}

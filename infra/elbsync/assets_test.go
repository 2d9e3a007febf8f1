//go:build e2e

package elbsync

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// realAssets builds and synthesizes as a deployment does, and returns each function's zip.
func realAssets(t *testing.T, arch Architecture) map[settings.Function]string {
	t.Helper()
	tpl := synthesizeTo(t, t.TempDir(), map[string]any{"elbsync:architecture": string(arch)}, buildFunctions)
	assets := map[settings.Function]string{}
	for _, name := range functionNames {
		function := functionOf(t, tpl, name)
		require.Equal(t, []string{string(arch)}, function.Architectures)
		assets[name] = filepath.Join(tpl.assembly, "asset."+function.Code.S3Key)
	}
	return assets
}

func TestAssetsAreSmallStaticExecutables(t *testing.T) {
	// None of a workstation's own settings may reach the binaries.
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("GOFLAGS", "-buildvcs=true")
	for arch, machine := range map[Architecture]elf.Machine{ARM64: elf.EM_AARCH64, AMD64: elf.EM_X86_64} {
		for name, asset := range realAssets(t, arch) {
			t.Run(string(arch)+"/"+string(name), func(t *testing.T) {
				file := bytes.NewReader(unzipped(t, asset))
				t.Logf("%.1f MiB", float64(file.Size())/(1<<20))
				assert.LessOrEqual(t, file.Size(), int64(20<<20))

				binary, err := elf.NewFile(file)
				require.NoError(t, err)
				assert.Equal(t, machine, binary.Machine)
				for _, segment := range binary.Progs {
					assert.NotContains(t, []elf.ProgType{elf.PT_INTERP, elf.PT_DYNAMIC}, segment.Type)
				}

				info, err := buildinfo.Read(file)
				require.NoError(t, err)
				assert.Equal(t, functionsPackage+string(name), info.Path)
				assert.NotContains(t, info.String(), "vcs.revision", "every commit would redeploy it")
			})
		}
	}
}

func TestAssetHashFollowsTheBinary(t *testing.T) {
	first, again := realAssets(t, AMD64), realAssets(t, AMD64)

	// An overlay edits a shared package without touching the checkout.
	dir := t.TempDir()
	edit, overlay := filepath.Join(dir, "edit.go"), filepath.Join(dir, "overlay.json")
	added, err := filepath.Abs("../../shared/internal/app/edit.go")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(edit, []byte("package app\n\nfunc init() { println(1) }\n"), 0o644))
	require.NoError(t, os.WriteFile(overlay, []byte(mustJSON(map[string]map[string]string{"Replace": {added: edit}})), 0o644))
	t.Setenv("GOFLAGS", "-overlay="+overlay)
	edited := realAssets(t, AMD64)

	for _, name := range functionNames {
		assert.Equal(t, filepath.Base(first[name]), filepath.Base(again[name]), "%s changed with no edit", name)
		assert.NotEqual(t, filepath.Base(first[name]), filepath.Base(edited[name]), "%s missed an edit", name)
	}
}

package elbsync

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unzipped returns the binary in a function's zip, which must hold nothing else and have the mode that Lambda needs.
func unzipped(t *testing.T, path string) []byte {
	t.Helper()
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer func() { assert.NoError(t, archive.Close()) }()
	require.Len(t, archive.File, 1)
	assert.Equal(t, fs.FileMode(0o755), archive.File[0].Mode())
	binary, err := fs.ReadFile(archive, "bootstrap")
	require.NoError(t, err)
	return binary
}

func TestAZipDependsOnItsBinaryAlone(t *testing.T) {
	zipOf := func(binary string) []byte {
		path := filepath.Join(t.TempDir(), "function.zip")
		require.NoError(t, writeZip(path, []byte(binary)))
		assert.Equal(t, binary, string(unzipped(t, path)))
		return readFile(t, path)
	}
	assert.Equal(t, zipOf("one"), zipOf("one"))
	assert.NotEqual(t, zipOf("one"), zipOf("two"))
}

// The CDK uploads an asset of the kind "file" as it is, so no mode on the deploying machine can reach Lambda.
func TestTheAssemblyHoldsFinishedZips(t *testing.T) {
	tpl := synthesized(t, "default")
	type source struct{ Path, Packaging string }
	manifest := decode[struct {
		Files map[string]struct{ Source source }
	}](t, readFile(t, filepath.Join(tpl.assembly, "Elbsync.assets.json")))
	var sources []source
	for _, file := range manifest.Files {
		sources = append(sources, file.Source)
	}
	for _, name := range functionNames {
		asset := "asset." + functionOf(t, tpl, name).Code.S3Key
		assert.Contains(t, sources, source{Path: asset, Packaging: "file"})
		assert.EqualValues(t, name, unzipped(t, filepath.Join(tpl.assembly, asset)))
	}
}

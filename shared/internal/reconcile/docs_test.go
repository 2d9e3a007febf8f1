package reconcile

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The manual follows events through the code by name, so a rename must reach it too.
func TestTheManualNamesCodeThatExists(t *testing.T) {
	const root = "../../../"
	var source strings.Builder
	for _, folder := range []string{"shared", "internal"} {
		require.NoError(t, filepath.WalkDir(root+folder, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") {
				var code []byte
				code, err = os.ReadFile(path)
				source.Write(regexp.MustCompile(`(?m)//.*$`).ReplaceAll(code, nil))
			}
			return err
		}))
	}
	for _, name := range []string{"how-it-works.md", "extending.md"} {
		page, err := os.ReadFile(root + "docs/" + name)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile("`(?:\\w+\\.)?([a-z]*[A-Z]\\w+)`").FindAllSubmatch(page, -1) {
			assert.True(t, regexp.MustCompile(`\b`+string(match[1])+`\b`).MatchString(source.String()), "%s: %s", name, match[0])
		}
		for _, match := range regexp.MustCompile("`(/?)([\\w/]+/\\w+\\.go)`").FindAllSubmatch(page, -1) {
			base := root + "shared/internal/"
			if len(match[1]) > 0 {
				base = root
			}
			assert.FileExists(t, base+string(match[2]), name)
		}
	}
}

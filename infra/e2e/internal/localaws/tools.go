package localaws

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// tools are the programs that the Makefile installs.
type tools struct{ python, cdk string }

func findTools() (tools, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return tools{}, errors.New("the deployed functions run here as they are, which needs Linux on x86-64")
	}
	t := tools{python: os.Getenv("ELBSYNC_PYTHON"), cdk: os.Getenv("ELBSYNC_CDK")}
	if t.python == "" || t.cdk == "" {
		return tools{}, errors.New("ELBSYNC_PYTHON and ELBSYNC_CDK are not set: use make e2e or make local, which install moto and the CDK")
	}
	return t, nil
}

// Checkout returns the root of the checkout that holds the working directory.
func Checkout() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cdk.json")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no cdk.json here or above: run this inside the checkout")
}

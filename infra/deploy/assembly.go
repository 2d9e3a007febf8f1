package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/elbsync/elbsync/shared/settings"
)

// synthesized is the stack that is about to be deployed.
type synthesized struct {
	name string
	// deployRole is the ARN of the role that the CDK deploys with. It holds placeholders such as ${AWS::Region}.
	deployRole string
	settings   []setting
}

type manifest struct {
	Artifacts map[string]struct {
		Properties struct{ StackName, TemplateFile, AssumeRoleArn string }
	}
}

func readAssembly(dir string) (synthesized, error) {
	var listed manifest
	content, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	if err == nil {
		err = json.Unmarshal(content, &listed)
	}
	if err != nil {
		return synthesized{}, fmt.Errorf("read the assembly in %s: %w", dir, err)
	}
	artifact, found := listed.Artifacts[settings.StackName]
	if !found {
		return synthesized{}, fmt.Errorf("the assembly in %s has no stack %s; deploy another app with cdk deploy itself", dir, settings.StackName)
	}
	stack := synthesized{name: cmp.Or(artifact.Properties.StackName, settings.StackName), deployRole: artifact.Properties.AssumeRoleArn}
	file := filepath.Join(dir, artifact.Properties.TemplateFile)
	if content, err = os.ReadFile(file); err == nil {
		stack.settings, err = settingsIn(content)
	}
	if err != nil {
		return synthesized{}, fmt.Errorf("read the settings in %s: %w", file, err)
	}
	return stack, nil
}

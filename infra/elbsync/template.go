package elbsync

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
)

const templateName = "elbsync.json"

// WriteTemplate writes a CloudFormation template that needs no CDK bootstrap to dir, as elbsync.json, with the functions' zips.
// The mode, the alarm topic and the permissions boundary are its parameters. Props gives the defaults of the last two,
// and fixes every other setting.
func WriteTemplate(dir string, props *Props) error { return writeTemplate(dir, props, buildFunctions) }

func writeTemplate(dir string, props *Props, build builder) error {
	cfg, err := props.config()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("make the template's folder: %w", err)
	}
	if err := build(dir, cfg.architecture); err != nil {
		return err
	}
	template, err := plainTemplate(cfg)
	if err != nil {
		return fmt.Errorf("synthesize the template: %w", err)
	}
	return os.WriteFile(filepath.Join(dir, templateName), template, 0o644)
}

func plainTemplate(cfg config) ([]byte, error) {
	assembly, err := os.MkdirTemp("", "elbsync-template-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(assembly) }()
	app := awscdk.NewApp(&awscdk.AppProps{
		Outdir: &assembly, AnalyticsReporting: new(false),
		// The CDK's own check warns of the optional parameters' empty defaults, although conditions keep those from every property.
		BuiltinCloudFormationValidation: new(false),
		// Inside another CDK app, the cdk command's own context would ask for metadata.
		PostCliContext: &map[string]any{"aws:cdk:enable-path-metadata": false},
	})
	stack := emptyStack(app, awscdk.StackProps{
		Synthesizer: awscdk.NewDefaultStackSynthesizer(&awscdk.DefaultStackSynthesizerProps{GenerateBootstrapVersionRule: new(false)}),
	})
	in := parameterInputs(&cfg, stack)
	install(stack, cfg, in)
	app.Synth(nil)
	return os.ReadFile(filepath.Join(assembly, *stack.TemplateFile()))
}

// Command template writes the plain CloudFormation template and the functions' zips to a folder.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/spf13/pflag"

	"github.com/elbsync/elbsync/infra/elbsync"
)

const usage = "usage: go run ./infra/template [-c elbsync:KEY=VALUE]... OUTDIR"

func main() {
	if err := write(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(args []string) error {
	dir, context, err := parse(args)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, usage)
	}
	defer jsii.Close()
	props, err := elbsync.PropsFromContext(awscdk.NewApp(&awscdk.AppProps{Context: &context}))
	if err != nil {
		return err
	}
	return elbsync.WriteTemplate(dir, props)
}

func parse(args []string) (dir string, context map[string]any, err error) {
	flags := pflag.NewFlagSet("template", pflag.ContinueOnError)
	pairs := flags.StringArrayP("context", "c", nil, "a setting, such as elbsync:architecture=x86_64")
	if err := flags.Parse(args); err != nil {
		return "", nil, err
	}
	if flags.NArg() != 1 {
		return "", nil, errors.New("name one folder to write to")
	}
	context = map[string]any{}
	for _, pair := range *pairs {
		key, value, hasValue := strings.Cut(pair, "=")
		// No other key has an effect here, so one without the prefix would be lost in silence.
		if !hasValue || !strings.HasPrefix(key, "elbsync:") {
			return "", nil, fmt.Errorf("-c %s is not of the form elbsync:KEY=VALUE", pair)
		}
		context[key] = value
	}
	return flags.Arg(0), context, nil
}

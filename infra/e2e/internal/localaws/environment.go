package localaws

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Environment returns the variables that point an AWS client at the account, and nowhere else.
func (a *Account) Environment() []string { return a.environment(operator) }

func (a *Account) environment(accessKey string) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + a.Endpoint,
		"AWS_REGION=" + Region,
		"AWS_DEFAULT_REGION=" + Region,
		"AWS_ACCESS_KEY_ID=" + accessKey,
		"AWS_SECRET_ACCESS_KEY=secret",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_EC2_METADATA_DISABLED=true",
	}
}

// Command prepares a program that sees the account as its AWS, and ends with its children when
// ctx does. It keeps the caller's other variables, which build tools need.
func (a *Account) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "AWS_") || strings.HasPrefix(variable, "CDK_") || strings.HasPrefix(variable, "ELBSYNC_STACK=")
	})
	cmd := command(ctx, name, args...)
	cmd.Env = slices.Concat(inherited, a.Environment(), []string{
		"AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION=" + a.Endpoint,
		"NO_PROXY=localhost,127.0.0.1",
		"no_proxy=localhost,127.0.0.1",
		"CDK_HOME=" + a.dir,
		"CDK_S3_FORCE_PATH_STYLE=1",
		"CDK_DISABLE_CLI_TELEMETRY=true",
		"CDK_DISABLE_VERSION_CHECK=true",
	})
	return cmd
}

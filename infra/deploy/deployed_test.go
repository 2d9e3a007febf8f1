package main

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	production = "111111111111"
	sandbox    = "222222222222"
	deployRole = "arn:${AWS::Partition}:iam::${AWS::AccountId}:role/deploy-${AWS::Region}"
)

var ireland = environment{account: production, region: "eu-west-1"}

// fakeAWS is STS and CloudFormation, with one stack in Ireland. An access key is an account's id, or "role".
type fakeAWS struct {
	template, status, parameters string
	// bootstrapped is whether the deploy role exists, and onlyRole whether nobody else may read the stack.
	bootstrapped, onlyRole bool
}

var signature = regexp.MustCompile(`Credential=(\w+)/\d+/([\w-]+)/`)

func (f *fakeAWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	signed, action := signature.FindStringSubmatch(r.Header.Get("Authorization")), r.FormValue("Action")
	key, region := signed[1], signed[2]
	answer := func(result string) {
		_, _ = fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%[2]s</%[1]sResult></%[1]sResponse>", action, result)
	}
	refuse := func(code, message string) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", code, message)
	}
	switch {
	case action == "GetCallerIdentity":
		answer("<Arn>arn:aws:iam::" + key + ":user/operator</Arn>")
	case action == "AssumeRole" && f.bootstrapped && r.FormValue("RoleArn") == "arn:aws:iam::"+production+":role/deploy-eu-west-1":
		answer("<Credentials><AccessKeyId>role</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>" +
			"<SessionToken>token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>")
	case action == "AssumeRole" || f.onlyRole && key != "role":
		refuse("AccessDenied", "not authorized")
	case key == sandbox || region != ireland.region || r.FormValue("StackName") != "Elbsync":
		refuse("ValidationError", "Stack with id Elbsync does not exist")
	case action == "DescribeStacks":
		answer("<Stacks><member><StackStatus>" + f.status + "</StackStatus><Parameters>" + f.parameters + "</Parameters></member></Stacks>")
	default:
		answer("<TemplateBody>" + html.EscapeString(f.template) + "</TemplateBody>")
	}
}

// startAWS gives the process the sandbox's keys in its variables, and production's in the profile prod.
func startAWS(t *testing.T) *fakeAWS {
	fake := &fakeAWS{template: string(releasedTemplate), status: "UPDATE_COMPLETE"}
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	profiles := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(profiles,
		[]byte("[profile prod]\nregion = us-west-2\naws_access_key_id = "+production+"\naws_secret_access_key = secret\n"), 0o600))
	for variable, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_STS": server.URL, "AWS_ENDPOINT_URL_CLOUDFORMATION": server.URL,
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": profiles, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "", "AWS_DEFAULT_PROFILE": "",
		"AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": sandbox, "AWS_SECRET_ACCESS_KEY": "secret", "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(variable, value)
	}
	return fake
}

func read(t *testing.T, profile string, where environment) ([]setting, error) {
	return readDeployed(t.Context(), options{Profile: profile}, where, synthesized{name: "Elbsync", deployRole: deployRole})
}

func TestStackIsReadWhereTheCDKDeploys(t *testing.T) {
	startAWS(t)
	deployed, err := read(t, "prod", ireland)
	require.NoError(t, err)
	assert.Equal(t, "observe", modeOf(deployed))

	_, err = read(t, "prod", environment{account: production, region: "us-west-2"})
	assert.ErrorIs(t, err, errNoStack)
	_, err = read(t, "", environment{account: sandbox, region: ireland.region})
	assert.ErrorIs(t, err, errNoStack)
}

func TestPipelineReadsThroughTheDeployRole(t *testing.T) {
	fake := startAWS(t)
	fake.onlyRole, fake.bootstrapped = true, true
	deployed, err := read(t, "prod", ireland)
	require.NoError(t, err)
	assert.Equal(t, "observe", modeOf(deployed))
}

func TestFirstChangeSetIsNoStack(t *testing.T) {
	startAWS(t).status = "REVIEW_IN_PROGRESS"
	_, err := read(t, "prod", ireland)
	assert.ErrorIs(t, err, errNoStack)
}

func TestUnreadableStackIsNotAMissingOne(t *testing.T) {
	const mode = "<member><ParameterKey>Mode</ParameterKey><ParameterValue>observe</ParameterValue></member>"
	for want, c := range map[string]struct {
		profile string
		where   environment
		spoil   func(*fakeAWS)
	}{
		"AccessDenied":                        {"prod", ireland, func(f *fakeAWS) { f.onlyRole = true }},
		"another account, " + sandbox:         {"", ireland, func(*fakeAWS) {}},
		"no working credentials":              {"prod", environment{region: ireland.region}, func(*fakeAWS) {}},
		"read the template":                   {"prod", ireland, func(f *fakeAWS) { f.template = "Resources: {}" }},
		"no function of elbsync's":            {"prod", ireland, func(f *fakeAWS) { f.template = `{"Resources": {}}` }},
		"plain template, with Mode=observe":   {"prod", ireland, func(f *fakeAWS) { f.parameters = mode }},
		"shared config profile, no-such-name": {"no-such-name", ireland, func(*fakeAWS) {}},
	} {
		t.Run(want, func(t *testing.T) {
			c.spoil(startAWS(t))
			_, err := read(t, c.profile, c.where)
			assert.ErrorContains(t, err, want)
			assert.NotErrorIs(t, err, errNoStack)
		})
	}
}

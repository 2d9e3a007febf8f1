package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func TestANewCertificateKeepsAListenersAuthentication(t *testing.T) {
	w := newWorld(t)
	w.AWS.Certificates = []string{certificate, otherCertificate}
	b, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "shop", Kind: api.KindApplication, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "443": "certificate=" + certificate,
	}})
	require.NoError(t, err)
	w.settle()
	listener := w.AWS.Listeners(b.ARN)[0]
	require.NoError(t, w.AWS.Authenticate(listener.ARN, awssim.OIDC))
	want := w.AWS.Listeners(b.ARN)[0].Route
	w.settle()

	want.Certificate = otherCertificate
	require.NoError(t, w.AWS.Tag(b.ARN, map[string]string{api.TagListener + "443": "certificate=" + otherCertificate}))
	w.settle()
	assert.Equal(t, want, w.AWS.Listeners(b.ARN)[0].Route)
}

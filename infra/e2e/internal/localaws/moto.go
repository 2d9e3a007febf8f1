package localaws

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed moto/*.py
var launcher embed.FS

// moto is the running launcher.
type moto struct {
	url     string
	process *process
	// lifeline is its standard input, which closes if the harness dies.
	lifeline io.Closer
}

func (a *Account) startMoto(ctx context.Context, proxyPort int) (_ *moto, err error) {
	if err := os.CopyFS(a.dir, launcher); err != nil {
		return nil, err
	}
	m := &moto{}
	port := make(chan string, 1)
	var output strings.Builder
	m.process, err = startProcess(a.tools.python, []string{filepath.Join(a.dir, "moto", "launcher.py")}, func(cmd *exec.Cmd) (err error) {
		cmd.Env = append(a.Environment(),
			"HOME="+a.dir,
			// A state machine's tasks call this port, and so reach the functions.
			"MOTO_PORT="+strconv.Itoa(proxyPort),
			"MOTO_EC2_LOAD_DEFAULT_AMIS=false",
			"PYTHONWARNINGS=ignore",
		)
		cmd.Stdout = &lineWriter{emit: func(line string) { port <- line }}
		cmd.Stderr = &lineWriter{emit: func(line string) {
			output.WriteString(line + "\n")
			a.say(FromMoto, "%s", line)
		}}
		m.lifeline, err = cmd.StdinPipe()
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("start moto: %w", err)
	}
	select {
	case p := <-port:
		m.url = "http://127.0.0.1:" + p
		return m, nil
	case <-m.process.exited:
		return nil, fmt.Errorf("moto did not start; remove .tools and run make again:\n%s", &output)
	case <-ctx.Done():
		m.process.kill()
		return nil, ctx.Err()
	}
}

// control calls one of the launcher's CONTROLS.
func (m *moto) control(ctx context.Context, verb string, names ...string) ([]byte, error) {
	target := m.url + "/local/" + verb + "?" + url.Values{"name": names}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, nil)
	if err != nil {
		return nil, err
	}
	answer, err := roundTrip(request)
	if err == nil && answer.status != http.StatusOK {
		err = errors.New(http.StatusText(answer.status))
	}
	if err != nil {
		return nil, fmt.Errorf("moto's %s control: %w", verb, err)
	}
	return answer.body, nil
}

package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/elbsync/elbsync/internal/text"
)

// maxFileSize is what Lambda takes in one invocation.
const maxFileSize = 6 << 20

// readFile returns a file, or standard input for "-", as UTF-8 without a byte-order mark.
func (c *cli) readFile(ctx context.Context, path string) ([]byte, error) {
	data, err := interruptibly(ctx, func() ([]byte, error) { return c.readBytes(path) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): check the path", fileName(path), err)
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB: split it", fileName(path), maxFileSize>>20)
	}
	data, err = text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName(path), err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s is empty: check what wrote it", fileName(path))
	}
	return data, nil
}

func (c *cli) readBytes(path string) ([]byte, error) {
	source := c.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = f.Close() }()
		source = f
	}
	return io.ReadAll(io.LimitReader(source, maxFileSize+1))
}

func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// interruptibly leaves behind work that cannot be cancelled, such as a read from a terminal.
func interruptibly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		return value, err
	}
}

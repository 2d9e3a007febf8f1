package main

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/samber/lo"
)

// askTerminal opens the terminal by its name, because the CDK gives its app no standard input.
func askTerminal(question string) (string, error) {
	terminal, err := os.Open(lo.Ternary(runtime.GOOS == "windows", "CONIN$", "/dev/tty"))
	if err != nil {
		return "", fmt.Errorf("open the terminal to ask, which --yes would skip: %w", err)
	}
	defer func() { _ = terminal.Close() }()
	fmt.Fprint(os.Stderr, question)
	answer, err := bufio.NewReader(terminal).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("read the answer: %w", err)
	}
	return strings.TrimSpace(answer), nil
}

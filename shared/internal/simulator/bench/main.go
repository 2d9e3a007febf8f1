// Bench measures elbsync against its budgets, and prints the table of docs/benchmarks.md.
// It fails if a budget is missed. With -cost or -ceilings it prints one of the tables of docs/performance.md instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
)

func main() {
	cost := flag.Bool("cost", false, "print the monthly cost of three stacks instead")
	ceiling := flag.Bool("ceilings", false, "print how far each kind of load can go instead")
	flag.Parse()
	switch {
	case *cost:
		fmt.Print(markdown(costs()))
	case *ceiling:
		fmt.Print(markdown(ceilings()))
	default:
		if err := budgets(); err != nil {
			fmt.Fprintln(os.Stderr, "bench:", err)
			os.Exit(1)
		}
	}
}

// budgets prints the rows that it could measure, even after an error.
func budgets() error {
	var rows []row
	for _, budget := range simulated {
		fmt.Fprintln(os.Stderr, "simulating:", budget.name)
		rows = append(rows, budget.measure()...)
	}
	fmt.Fprintln(os.Stderr, "simulating: large replies")
	rows = append(rows, replies()...)
	fmt.Fprintln(os.Stderr, "timing the planner, then building and running the functions")
	rows = append(rows, planning()...)
	functions, err := binaries()
	rows = append(rows, functions...)

	lines := [][]string{{"Work", "Target", "Measured", "Baseline", "Met"}}
	for _, r := range rows {
		lines = append(lines, r.cells())
	}
	fmt.Print(markdown(lines))
	if slices.ContainsFunc(rows, func(r row) bool { return !r.holds() }) {
		err = errors.Join(err, errors.New("a budget was missed: see the last column"))
	}
	return err
}

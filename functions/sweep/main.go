// Command sweep is the Lambda function that finds tagged resources and queues checks of them.
// It also answers requests that only read.
package main

import "github.com/elbsync/elbsync/shared/handler"

func main() { handler.Start(handler.Sweep) }

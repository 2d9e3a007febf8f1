output "stack_id" {
  description = "The stack's ARN."
  value       = aws_cloudformation_stack.elbsync.id
}

output "register_function" {
  description = "The name of the function that takes replays about instances."
  value       = aws_cloudformation_stack.elbsync.outputs["RegisterFunction"]
}

output "reconcile_function" {
  description = "The name of the function that takes any replay."
  value       = aws_cloudformation_stack.elbsync.outputs["ReconcileFunction"]
}

output "sweep_function" {
  description = "The name of the function that queues sweeps and answers read-only requests."
  value       = aws_cloudformation_stack.elbsync.outputs["SweepFunction"]
}

output "readiness_state_machine" {
  description = "The ARN of the state machine that waits for a load balancer's name."
  value       = aws_cloudformation_stack.elbsync.outputs["ReadinessStateMachine"]
}

output "urgent_queue" {
  description = "The URL of the queue for Spot warnings and the events of Auto Scaling."
  value       = aws_cloudformation_stack.elbsync.outputs["UrgentQueue"]
}

output "dead_letter_queue" {
  description = "The URL of the queue that keeps the messages that were given up."
  value       = aws_cloudformation_stack.elbsync.outputs["DeadLetterQueue"]
}

output "state_table" {
  description = "The name of the DynamoDB table."
  value       = aws_cloudformation_stack.elbsync.outputs["StateTable"]
}

output "log_groups" {
  description = "The names of the log groups that hold the history."
  value       = split(",", aws_cloudformation_stack.elbsync.outputs["LogGroups"])
}

output "add_ons" {
  description = "The add-ons that the template was made with."
  value       = compact(split(",", lookup(aws_cloudformation_stack.elbsync.outputs, "AddOns", "")))
}

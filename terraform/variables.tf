variable "code_bucket" {
  description = "The name of an S3 bucket in the provider's region. The module uploads the template and the functions' zips to it."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$", var.code_bucket))
    error_message = "Give the bucket's name, such as acme-artifacts, and not its ARN or URL."
  }
}

variable "code_prefix" {
  description = "The folder in the bucket under which the files go. Installations that share a bucket each need their own."
  type        = string
  default     = "elbsync/"
  nullable    = false

  validation {
    condition     = can(regex("^([A-Za-z0-9_.-]+/)*$", var.code_prefix))
    error_message = "The prefix must be empty or end with a slash, such as elbsync/. It may hold letters, digits, and _ . - /."
  }
}

variable "mode" {
  description = "Either sync or observe. In observe mode, changes are only planned and reported, and no role may write to ELB."
  type        = string
  nullable    = false

  validation {
    condition     = contains(["sync", "observe"], var.mode)
    error_message = "The mode must be sync or observe."
  }
}

variable "alarm_topic" {
  description = "The ARN of a standard SNS topic in the same region, which the alarms notify."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(arn:aws[a-z-]*:sns:[a-z0-9-]+:\\d{12}:[\\w-]{1,256})?$", var.alarm_topic))
    error_message = "Give a standard SNS topic's ARN, such as arn:aws:sns:us-east-1:123456789012:alerts."
  }
}

variable "permissions_boundary" {
  description = "The name or ARN of the managed policy that is the permissions boundary of every role."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^((arn:aws[a-z-]*:iam::(\\d{12}|aws):policy/([!-~]+/)?|([\\w+=,.@-]+/)*)[\\w+=,.@-]{1,128})?$", var.permissions_boundary))
    error_message = "Give a managed policy's name or ARN, such as arn:aws:iam::123456789012:policy/boundary."
  }
}

variable "template_dir" {
  description = "The folder that holds elbsync.json and the functions' zips. The default is the archive's cloudformation folder, beside this module."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the stack. CloudFormation passes them on to its resources."
  type        = map(string)
  default     = {}
  nullable    = false
}

locals {
  template_dir = coalesce(var.template_dir, "${path.module}/../cloudformation")
  template     = "elbsync.json"
  files        = [local.template, "register.zip", "reconcile.zip", "sweep.zip", "dnscheck.zip"]
  present      = [for name in local.files : name if fileexists("${local.template_dir}/${name}")]

  # CloudFormation gives a function new code only when its S3 key changes, so the keys follow the content.
  digest = sha256(join(",", [for name in local.present : filesha256("${local.template_dir}/${name}")]))
  prefix = "${var.code_prefix}${substr(local.digest, 0, 16)}/"
}

data "aws_region" "current" {}

data "aws_s3_bucket" "code" {
  bucket = var.code_bucket

  lifecycle {
    precondition {
      condition     = length(local.present) == length(local.files)
      error_message = "${local.template_dir} lacks ${join(", ", setsubtract(local.files, local.present))}. Use the module inside an unpacked archive, or set template_dir."
    }
    postcondition {
      condition     = self.bucket_region == data.aws_region.current.region
      error_message = "The bucket ${var.code_bucket} is in ${self.bucket_region}. Lambda takes code only from a bucket in its own region, ${data.aws_region.current.region}."
    }
  }
}

resource "aws_s3_object" "file" {
  for_each = toset(local.files)

  bucket = data.aws_s3_bucket.code.bucket
  key    = "${local.prefix}${each.key}"
  source = "${local.template_dir}/${each.key}"

  # An update that fails rolls back to the old zips, so they must stay until the stack has been updated.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_cloudformation_stack" "elbsync" {
  # The elbsync command looks for this name, and an account has one installation in each region.
  name         = "Elbsync"
  template_url = "https://${data.aws_s3_bucket.code.bucket_regional_domain_name}/${aws_s3_object.file[local.template].key}"
  capabilities = ["CAPABILITY_IAM"]
  tags         = var.tags

  parameters = {
    CodeBucket          = var.code_bucket
    CodePrefix          = local.prefix
    Mode                = var.mode
    AlarmTopic          = var.alarm_topic
    PermissionsBoundary = var.permissions_boundary
  }

  depends_on = [aws_s3_object.file]
}

# Everything that the user could do by hand. For recipes that you trust.
name: permissive
launch: {allow: ["*"]}
files: {read: [/], write: [/]}
secrets: ["*"]
limits:
  clicks: 100
  type_length: 1000000
  scroll: 10000
  sleep: 86400
  steps: 100000000
  run_time: 604800
  memory_mb: 2048
  output_mb: 4096
  write_mb: 1048576

# An OpenTelemetry Collector that keeps what `acp ledger ship` sends, for the queries beside this
# file. Its components are in the contrib distribution: otelcol-contrib --config collector.yaml
extensions:
  bearertokenauth:
    filename: ${env:FLEET_SECRETS:-/etc/acp-collector}/token

receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:FLEET_ADDRESS:-0.0.0.0:4318}
        auth:
          authenticator: bearertokenauth
        tls:
          cert_file: ${env:FLEET_SECRETS:-/etc/acp-collector}/cert.pem
          key_file: ${env:FLEET_SECRETS:-/etc/acp-collector}/key.pem

exporters:
  file:
    path: ${env:FLEET_DATA:-/var/lib/acp-collector}/fleet.jsonl
    # Without `rotation`, the exporter buffers its writes, and empties the file at each start.
    rotation:
      max_megabytes: 100
      max_days: 90
      max_backups: 0 # no limit but the age

service:
  extensions: [bearertokenauth]
  pipelines:
    # No batch processor: it would accept records before they are written, and a machine does not
    # send again what has been accepted.
    logs:
      receivers: [otlp]
      exporters: [file]

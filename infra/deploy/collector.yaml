# Serves the metrics for Prometheus and logs a line for each batch of spans. Add your own trace exporter here.
receivers:
  otlp:
    protocols:
      http: { endpoint: '0.0.0.0:4318' }
exporters:
  debug:
  prometheus: { endpoint: '0.0.0.0:9464' }
service:
  pipelines:
    traces: { receivers: [otlp], exporters: [debug] }
    metrics: { receivers: [otlp], exporters: [prometheus] }

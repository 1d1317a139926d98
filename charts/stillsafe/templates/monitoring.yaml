{{- if .Values.monitoring.enabled }}
{{- $name := include "stillsafe.name" (dict "root" $ "name" "stillsafe") }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson .Values.monitoring.labels }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: stillsafe
      app.kubernetes.io/instance: {{ .Release.Name }}
  podMetricsEndpoints:
    - { port: metrics, honorLabels: true }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson .Values.monitoring.labels }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}

{{- if .Values.autoscaling.enabled }}
{{- range $name, $_ := .Values.services }}
{{- $this := dict "root" $ "name" $name }}
{{- $service := include "stillsafe.service" $this | fromYaml }}
{{- if $service.maxReplicas }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "stillsafe.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "stillsafe.name" $this }}
  minReplicaCount: {{ $service.replicas }}
  maxReplicaCount: {{ $service.maxReplicas }}
  triggers:
    # Kafka's own lag would not do: slow work leaves the topic at once, for a queue in Postgres.
    - type: prometheus
      metadata:
        serverAddress: {{ $.Values.autoscaling.prometheusUrl | quote }}
        query: max(stillsafe_consumer_lag{namespace="{{ $.Release.Namespace }}",service="{{ $name }}"})
        threshold: {{ $.Values.autoscaling.lagPerReplica | quote }}
{{- end }}
{{- end }}
{{- end }}

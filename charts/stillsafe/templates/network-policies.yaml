{{- if .Values.networkPolicy.enabled }}
{{- range $name, $_ := .Values.services }}
{{- $this := dict "root" $ "name" $name }}
{{- $service := include "stillsafe.service" $this | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "stillsafe.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "stillsafe.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: metrics
        {{- if eq $name "api" }}
        - port: http
        {{- end }}
  egress:
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        {{- range $.Values.networkPolicy.backendPorts }}
        - port: {{ . }}
        {{- end }}
    {{- if $service.internet }}
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
        - ipBlock: { cidr: '2000::/3' }
      ports:
        {{- range $.Values.networkPolicy.internetPorts }}
        - port: {{ . }}
        {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{- $this := dict "root" $ "name" "api" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "stillsafe.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "stillsafe.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "stillsafe.metadata" $this | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- if .className }}
  ingressClassName: {{ .className }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - { hosts: [{{ .host | quote }}], secretName: {{ .tlsSecretName }} }
  {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "stillsafe.name" $this }}
                port: { name: http }
{{- end }}
{{- end }}

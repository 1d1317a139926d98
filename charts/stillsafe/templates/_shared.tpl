{{/* Each takes (dict "root" $ "name" SERVICE), except where it says otherwise. */}}

{{- define "stillsafe.name" -}}
{{ printf "%s-%s" (.root.Release.Name | trunc 40 | trimSuffix "-") .name }}
{{- end }}

{{- define "stillsafe.selector" -}}
app.kubernetes.io/name: stillsafe
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .name }}
{{- end }}

{{- define "stillsafe.metadata" -}}
name: {{ include "stillsafe.name" . }}
labels:
  {{- include "stillsafe.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* A service's values over the defaults, as YAML. */}}
{{- define "stillsafe.service" -}}
{{ mustMergeOverwrite (deepCopy .root.Values.defaults) (get .root.Values.services .name) | toYaml }}
{{- end }}

{{/* Takes the root. */}}
{{- define "stillsafe.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{/* Takes the root. It ends within securityContext, so that a caller can add to that. */}}
{{- define "stillsafe.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* Takes (dict "root" $ "names" LIST). */}}
{{- define "stillsafe.secrets" -}}
{{- $secret := .root.Values.existingSecret }}
{{- range .names }}
- name: {{ . }}
  valueFrom:
    secretKeyRef:
      name: {{ $secret.name }}
      key: {{ get $secret.required . | default (get $secret.optional .) | required (printf "existingSecret has no key for %s" .) }}
      optional: {{ not (hasKey $secret.required .) }}
{{- end }}
{{- end }}

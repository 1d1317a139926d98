{{- $this := dict "root" $ "name" "migrate" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "stillsafe.metadata" $this | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 4
  template:
    metadata:
      labels:
        {{- include "stillsafe.selector" $this | nindent 8 }}
    spec:
      {{- include "stillsafe.pod" $ | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          args: [migrate]
          {{- include "stillsafe.container" $ | nindent 10 }}
          env:
            {{- include "stillsafe.secrets" (dict "root" $ "names" (list "DATABASE_URL")) | nindent 12 }}
          resources: {{ toJson .Values.defaults.resources }}
          volumeMounts: {{ toJson .Values.defaults.volumeMounts }}
      volumes: {{ toJson .Values.defaults.volumes }}
